#include "packages/rpm_metadata.h"

#include "base/platform.h"
#include "base/xml.h"

namespace underpin {
namespace {

using Element = XmlReader::Element;

void read_xml_list(ByteSource list, const XmlReader::Handler& on_start,
                   const XmlReader::Handler& on_end) {
  XmlReader xml(list.name, on_start, on_end);
  ArchiveReader unpacked(std::move(list), ArchiveReader::Format::raw);
  if (!unpacked.find("*")) {
    return;
  }
  for (std::string_view piece = unpacked.read_some(); !piece.empty();
       piece = unpacked.read_some()) {
    xml.feed(piece);
  }
  xml.feed("");
}

bool runs_here(std::string_view architecture) {
  return architecture == "noarch" || architecture == host_processor;
}

/// [EPOCH:]VERSION-RELEASE
std::string rpm_version(const Element& tag) {
  const std::string epoch = tag.attribute("epoch");
  return format("{}{}-{}", epoch.empty() || epoch == "0" ? "" : epoch + ':', tag.attribute("ver"),
                tag.attribute("rel"));
}

}  // namespace

void read_rpm_file_lists(ByteSource list, const std::map<std::string, std::string>& newest,
                         FileIndex::Builder& index) {
  std::optional<PackageBuild> package;
  const auto on_start = [&](const Element& tag) {
    if (tag.name == "package") {
      package = runs_here(tag.attribute("arch"))
                    ? std::optional(PackageBuild{tag.attribute("name")})
                    : std::nullopt;
    }
  };
  read_xml_list(std::move(list), on_start, [&](const Element& tag) {
    if (package && tag.name == "version") {
      package->version = rpm_version(tag);
      const auto usual = newest.find(package->name);
      package->is_default = usual != newest.end() && usual->second == package->version;
    } else if (package && tag.name == "file" && tag.text.starts_with('/') &&
               tag.attribute("type").empty()) {  // folders and ghosts have a type
      index.add(tag.text.substr(1), *package);
    }
  });
}

void read_rpm_packages(ByteSource list, const std::function<void(const Package&)>& use) {
  Package package;
  bool is_for_here = false;
  const auto on_start = [&](const Element& tag) {
    if (tag.name == "package") {
      package = {Origin::dnf};
      is_for_here = false;
    }
  };
  read_xml_list(std::move(list), on_start, [&](const Element& tag) {
    if (tag.name == "name") {
      package.name = tag.text;
    } else if (tag.name == "arch") {
      is_for_here = runs_here(tag.text);
    } else if (tag.name == "version") {
      package.version = rpm_version(tag);
    } else if (tag.name == "checksum" && tag.attribute("type") == "sha256") {
      package.sha256 = tag.text;
    } else if (tag.name == "size") {
      package.size = parse_number(tag.attribute("package")).value_or(0);
    } else if (tag.name == "location") {
      package.file_name = fs::path(tag.attribute("href")).filename();
    } else if (tag.name == "package" && is_for_here && is_plain_name(package.name) &&
               is_plain_name(package.version) && is_plain_name(package.file_name)) {
      use(package);
    }
  });
}

}  // namespace underpin
