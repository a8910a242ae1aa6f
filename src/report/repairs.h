#pragma once

#include <string>

#include "base/json.h"
#include "repair/built_files.h"
#include "report/console.h"
#include "system/process.h"

namespace underpin {

/// Everything that the layer would do, for a user who is to approve it.
void print_layer_effects(const Console& console, const Layer& layer);

void print_foreign_layers(const Console& console, const fs::path& file, const Layers& layers);

/// For a layer whose packages are not in the store.
void print_left_out(const Console& console, const Layer& layer);

/// `lingering` are the variables of this shell that still have what was removed.
void print_removal(const Console& console, const Layers& removed, const Strings& lingering);

/// One for each layer that names a path outside the project, which a colleague may not have.
Strings notes_on_own_paths(const Layers& layers, const fs::path& project_root);

void print_sharing(const Console& console, const fs::path& file, const Strings& notes);

void print_replay(const Console& console, const Layers& layers, const Strings& obstacles);

Json layer_json(const Layer& layer);

/// The first few, for a message.
std::string names_of(const DependentFiles& files);
Json dependent_file_json(const DependentFile& file);

/// The `command` field of run, exec and fix.
Json command_json(const Strings& command, const Ending& ending);

void print_no_overlay(const Console& console, const Layer& layer, std::string_view reason);

}  // namespace underpin
