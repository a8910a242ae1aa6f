#pragma once

#include "model/finding.h"
#include "snapshot/codec.h"

/// The names are those of --json, except for the place of a line of a log. So the findings of `why`
/// and `verify` can be read back, less that place.
namespace underpin::codec {

template <>
inline constexpr auto spelling<Cause> = cause_codes;

template <>
inline constexpr auto spelling<Severity> = severity_names;

template <>
inline constexpr std::tuple layout<Evidence> = {Field{"text", &Evidence::text},
                                                Field{"log_line", &Evidence::log_line},
                                                Field{"log_file", &Evidence::log_file}};

template <>
inline constexpr std::tuple layout<Remedy> = {
    Field{"summary", &Remedy::summary}, Field{"command", &Remedy::command},
    Field{"needs_root", &Remedy::needs_root}, Field{"action", &Remedy::action}};

template <>
inline constexpr std::tuple layout<Finding> = {
    Field{"code", &Finding::cause},        Field{"subject", &Finding::subject},
    Field{"severity", &Finding::severity}, Field{"summary", &Finding::summary},
    Field{"evidence", &Finding::evidence}, Field{"remedies", &Finding::remedies},
    Field{"avoid", &Finding::avoid},       Field{"follow_on_errors", &Finding::follow_on_errors}};

}  // namespace underpin::codec
