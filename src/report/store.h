#pragma once

#include "base/json.h"
#include "repair/store_usage.h"
#include "report/console.h"

namespace underpin {

void print_store(const Console& console, const StoreListing& listing);
void print_store_cleaning(const Console& console, const StoreListing& listing);

/// Tells which files must be built again once their repairs are undone.
void print_files_to_rebuild(const Console& console, const Paths& files);

std::vector<Json::Member> store_json(const StoreListing& listing);
Json paths_json(const Paths& paths);

}  // namespace underpin
