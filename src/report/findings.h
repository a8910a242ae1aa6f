#pragma once

#include <vector>

#include "base/json.h"
#include "model/finding.h"
#include "report/console.h"

namespace underpin {

void print_finding(const Console& console, const Finding& finding);
void print_findings(const Console& console, const Findings& findings);

/// The findings, and if none is an error a line that says so.
void print_explanation(const Console& console, const Findings& findings);

/// "help: " and the remedy, with its command on a line of its own.
void print_remedy(const Console& console, const Remedy& remedy);

Json remedy_json(const Remedy& remedy);

/// Writes the one object of --json to standard output: the schema, `findings`, then `more`.
void print_json(const Findings& findings, const std::vector<Json::Member>& more = {});

/// The object of a command that cannot go on. That may be because its output is full, so this does
/// not fail.
void print_refusal_json(std::string_view reason);

Json finding_json(const Finding& finding);

}  // namespace underpin
