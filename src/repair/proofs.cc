#include "repair/proofs.h"

#include <array>

#include "base/toml.h"
#include "machine/prober.h"
#include "system/hash.h"
#include "system/private_files.h"

namespace underpin {
namespace {

constexpr std::array choosing_variables = {"PATH", "VIRTUAL_ENV", "CONDA_PREFIX"};

fs::path proofs_file(const Project& project, const Environment& environment) {
  return environment.state_folder() / "proofs/v1" / sha256(project.root().native());
}

std::string serialise_proof(const Proof& proof) {
  std::string text =
      format("\n[[proof]]\nlayers = {}\ncommand = {}\nfolder = {}\n", toml_list(proof.layer_ids),
             toml_list(proof.command), toml_quote(proof.folder.native()));
  for (const auto& [name, value] : proof.variables) {
    text += format("{} = {}\n", name, toml_quote(value));
  }
  return text;
}

Proofs parse_proofs(std::string_view text) {
  Proofs proofs;
  for (const TomlTable& table : TomlTable::parse(text, "proofs").tables("proof")) {
    Proof proof{table.texts("layers"), table.texts("command"), table.text("folder")};
    for (const char* name : choosing_variables) {
      proof.variables[name] = table.text(name);
    }
    proofs.push_back(std::move(proof));
  }
  return proofs;
}

}  // namespace

Proof Proof::here(Strings command, const Environment& environment) {
  Proof proof{{}, std::move(command), fs::current_path()};
  for (const char* name : choosing_variables) {
    proof.variables[name] = environment.get(name).value_or("");
  }
  return proof;
}

Environment Proof::restore(Environment environment) const {
  for (const auto& [name, value] : variables) {
    if (value.empty()) {
      environment.unset(name);
    } else {
      environment.set(name, value);
    }
  }
  environment.set("PWD", folder);
  return environment;
}

void note_proof(const Strings& command, const Layers& layers, const Project& project,
                const Environment& environment) {
  try {
    Proofs proofs = proofs_of(layers, project, environment);
    Proof proof = Proof::here(command, environment);
    for (const Layer& layer : layers) {
      if (std::ranges::none_of(
              proofs, [&](const Proof& old) { return contains(old.layer_ids, layer.id); })) {
        proof.layer_ids.push_back(layer.id);
      }
    }
    if (proof.layer_ids.empty()) {
      return;
    }
    proofs.push_back(proof);
    std::string text;
    for (const Proof& one : proofs) {
      text += serialise_proof(one);
    }
    parse_proofs(text);  // a word that is not UTF-8 must not cost the others
    const fs::path file = proofs_file(project, environment);
    make_private_folder(file.parent_path());
    write_file(file, text);
  } catch (const std::runtime_error&) {
    return;  // `keep` then asks for a command
  }
}

Proofs proofs_of(const Layers& layers, const Project& project, const Environment& environment) {
  try {
    Proofs proofs = parse_proofs(read_settings_file(proofs_file(project, environment)));
    for (Proof& proof : proofs) {
      std::erase_if(proof.layer_ids, [&](const std::string& id) { return !has_layer(layers, id); });
    }
    std::erase_if(proofs, [](const Proof& proof) {
      return proof.layer_ids.empty() || proof.command.empty();
    });
    return proofs;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace underpin
