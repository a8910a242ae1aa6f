#include "elf/gfx_code.h"

#include <set>

#include "base/pattern.h"
#include "system/archive.h"

namespace underpin {
namespace {

// The section holds one of clang's offload bundles for each source file, with zeros between them.
// A bundle starts with a table of its entries, whose IDs read "hipv4-amdgcn-amd-amdhsa--gfx90a".
// A compressed bundle wraps all that in a header of its own; only its start is unpacked here.

constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view compressed_bundle_magic = "CCOB";
constexpr std::uint64_t most_bundle_entries = 1000;
constexpr std::uint64_t longest_bundle_id = 1000;

struct BundleEntry {
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t id_size;
};

struct CompressedBundleHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t method;
};

/// Adds the targets of a bundle's table. Returns the bundle's size, or nothing if it is damaged.
std::optional<std::uint64_t> read_bundle_table(Bytes bundle, std::set<std::string>& targets) {
  static const Pattern target(R"(-(gfx\d[0-9a-f]+|gfx\d+(?:-\d+)?-generic|amdgcnspirv)(?:$|[:+]))");
  const auto count = bundle.read<std::uint64_t>(bundle_magic.size());
  if (!bundle.view().starts_with(bundle_magic) || count == 0 || count > most_bundle_entries) {
    return std::nullopt;
  }
  std::uint64_t at = bundle_magic.size() + sizeof count;
  std::uint64_t end = 0;
  for (std::uint64_t index = 0; index < count; ++index) {
    const auto entry = bundle.read<BundleEntry>(at);
    at += sizeof entry;
    if (entry.id_size > longest_bundle_id || !bundle.holds(at, entry.id_size)) {
      return std::nullopt;
    }
    const std::string_view id = bundle.slice(at, entry.id_size).view();
    if (const Strings found = target.find_all(id); !found.empty()) {
      targets.insert(found.front());
    } else if (!id.starts_with("host-")) {
      return std::nullopt;
    }
    at += entry.id_size;
    end = std::max(end, entry.offset + entry.size);
  }
  return std::max(at, end);
}

/// The first bytes of what a zlib or zstd stream holds; none if it is damaged.
std::string unpack_bundle_start(Bytes stream, bool is_zlib) {
  constexpr std::uint64_t most_packed_bytes = 256'000;
  constexpr std::size_t zlib_header_size = 2;
  // libarchive knows deflate only behind the header of gzip.
  constexpr std::string_view gzip_header("\x1f\x8b\x08\0\0\0\0\0\0\3", 10);
  std::string rewrapped;
  if (is_zlib) {
    rewrapped = gzip_header;
    rewrapped += stream.slice(zlib_header_size, most_packed_bytes).view();
    rewrapped.append(8, '\0');  // gzip's trailer is longer than zlib's
  }
  try {
    ArchiveReader reader(ByteSource::of_text("a bundle", is_zlib ? rewrapped : stream.view()),
                         ArchiveReader::Format::raw);
    return std::string(reader.find("*") ? reader.read_some() : "");
  } catch (const Error&) {
    return "";
  }
}

/// As read_bundle_table(). Version 1 does not tell where it ends, and counts as damaged.
std::optional<std::uint64_t> read_compressed_bundle(Bytes bundle, std::set<std::string>& targets) {
  const auto header = bundle.read<CompressedBundleHeader>(0);
  if ((header.version != 2 && header.version != 3) || header.method > 1) {
    return std::nullopt;
  }
  // Its own size, the size when unpacked and a hash follow. Version 3 widens the sizes.
  const bool is_wide = header.version == 3;
  const std::uint64_t size = is_wide ? bundle.read<std::uint64_t>(sizeof header)
                                     : bundle.read<std::uint32_t>(sizeof header);
  const std::string start =
      unpack_bundle_start(bundle.slice(0, size).slice(is_wide ? 32 : 24), header.method == 0);
  return read_bundle_table(Bytes(start), targets) ? std::optional(size) : std::nullopt;
}

}  // namespace

Strings read_offload_bundles(Bytes section, const std::function<void()>& on_progress) {
  constexpr std::uint64_t bytes_between_reports = 2 << 20;
  std::set<std::string> targets;
  std::uint64_t reported = 0;
  for (std::uint64_t at = 0; at < section.size();) {
    if (at - reported > bytes_between_reports) {
      on_progress();
      reported = at;
    }
    const Bytes rest = section.slice(at);
    std::optional<std::uint64_t> size = 1;
    if (rest.view().starts_with(bundle_magic)) {
      size = read_bundle_table(rest, targets);
    } else if (rest.view().starts_with(compressed_bundle_magic)) {
      size = read_compressed_bundle(rest, targets);
    }
    if (!size || *size > rest.size()) {
      return {};
    }
    at = (at + *size + 7) / 8 * 8;
  }
  Strings names(targets.begin(), targets.end());
  // A longer name is of a later generation: gfx90a comes before gfx1030.
  std::ranges::stable_sort(names, {}, &std::string::size);
  return names;
}

Strings read_gfx_targets(const ElfFile& file) {
  Strings targets;
  if (const Bytes section = file.image().section(".hip_fatbin"); !section.empty()) {
    targets = read_offload_bundles(section, [&] { file.release_pages(); });
    file.release_pages();
  }
  return targets;
}

}  // namespace underpin
