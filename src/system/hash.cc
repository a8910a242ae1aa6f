#include "system/hash.h"

#include <nettle/nettle-meta.h>

#include <vector>

#include "base/text.h"

namespace underpin {
namespace {

std::string hex_digest(const nettle_hash& hash, std::string_view bytes) {
  std::vector<std::uint64_t> context((hash.context_size / sizeof(std::uint64_t)) + 1);
  std::vector<std::uint8_t> sum(hash.digest_size);
  hash.init(context.data());
  hash.update(context.data(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  hash.digest(context.data(), sum.size(), sum.data());
  std::string hex;
  for (const std::uint8_t byte : sum) {
    hex += format("{:02x}", byte);
  }
  return hex;
}

}  // namespace

std::string sha256(std::string_view bytes) { return hex_digest(nettle_sha256, bytes); }

std::optional<std::string> digest(std::string_view algorithm, std::string_view bytes) {
  const nettle_hash* hash = nettle_lookup_hash(lower_case(algorithm).c_str());
  return hash == nullptr ? std::nullopt : std::optional(hex_digest(*hash, bytes));
}

std::string short_hash(std::string_view description) { return sha256(description).substr(0, 24); }

std::string short_hash_of_file(const fs::path& file) {
  return short_hash(format("{} {} {}", fs::file_size(file),
                           fs::last_write_time(file).time_since_epoch().count(), file));
}

}  // namespace underpin
