#include "pins/fetch.h"

#include "base/url.h"
#include "knowledge/causes.h"
#include "pins/source_archive.h"
#include "system/download.h"
#include "system/hash.h"
#include "system/lock.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

class Fetcher {
 public:
  Fetcher(const Recipe& recipe, const PinStore& store, const SyncOptions& options)
      : recipe_(recipe), store_(store), options_(options) {}

  std::optional<fs::path> from_store() const {
    for (const Recipe::Mirror& mirror : recipe_.mirrors) {
      fs::path kept = store_.source(mirror.sha256);
      if (is_file(kept) && sha256(MappedFile(kept).bytes()) == mirror.sha256) {
        return kept;
      }
    }
    return std::nullopt;
  }

  /// Any file with a pinned hash will do, since people and distributions rename archives.
  std::optional<fs::path> from_folder(const fs::path& folder) {
    Strings names = list_folder(folder);
    const auto has_usual_name = [&](const std::string& name) {
      return std::ranges::any_of(recipe_.mirrors, [&](const Recipe::Mirror& mirror) {
        return Url(mirror.url).file_name() == name || mirror.sha256 == name;
      });
    };
    std::ranges::stable_partition(names, has_usual_name);
    for (const std::string& name : names) {
      int unreadable = 0;
      const MappedFile file(folder / name, unreadable);
      const std::string hash = sha256(file.bytes());
      if (std::ranges::count(recipe_.mirrors, hash, &Recipe::Mirror::sha256) > 0) {
        return keep(file.bytes(), hash);
      }
      if (unreadable == 0 && has_usual_name(name)) {
        reject(folder / name, Url((folder / name).native()), hash);
      }
    }
    problems_.push_back(is_folder(folder) ? format("no file in {} has a pinned hash", folder)
                                          : format("{} is not a folder", folder));
    return std::nullopt;
  }

  std::optional<fs::path> from_mirror(const Recipe::Mirror& mirror, const fs::path& scratch) {
    const Url url(mirror.url);
    const std::optional<fs::path> local = url.local_file();
    if (local && local->is_relative()) {
      return std::nullopt;
    }
    if (!local && options_.offline) {
      problems_.push_back(format("{} was not tried, because the sync is offline", url.shown));
      return std::nullopt;
    }
    const fs::path file = local.value_or(scratch / "download");
    std::optional<MappedFile> content;
    try {
      if (!local) {
        options_.progress(format("{}: fetching {}", recipe_.title(), url.shown));
        remove_tree(file);
        download_file(mirror.url, file, options_.environment);
      }
      content.emplace(file);
    } catch (const DownloadError& failure) {
      note_problem(url, failure.reason);
      return std::nullopt;
    } catch (const Error& failure) {
      note_problem(url, failure.what());
      return std::nullopt;
    }
    const std::string hash = sha256(content->bytes());
    if (hash == mirror.sha256) {
      return keep(content->bytes(), hash);
    }
    reject(file, url, hash);
    return std::nullopt;
  }

  Finding failure() const {
    const Url first(recipe_.mirrors.front().url);
    Finding finding{Cause::download_failed, first.host, Severity::error,
                    format("the source of {} could not be fetched", recipe_.title())};
    if (changed_file_) {
      finding = {
          Cause::checksum_mismatch, *changed_file_, Severity::error,
          format("{} does not match the pinned hash of {}", *changed_file_, recipe_.title())};
      finding.remedies.push_back(
          {"ask upstream why the file has changed, or add a mirror that has the pinned file"});
    }
    std::ranges::for_each(problems_, [&](const std::string& text) { finding.observe(text); });
    for (const Recipe::Mirror& mirror : recipe_.mirrors) {
      finding.observe(format("{} is pinned to {}", Url(mirror.url).file_name(), mirror.sha256));
    }
    finding.remedies.push_back(
        {"get the archive on another machine, and pass its folder with --archives or "
         "UNDERPIN_ARCHIVES"});
    finding.avoid =
        options_.offline && !changed_file_ ? Strings() : manual_of(finding.cause).cautions();
    return finding;
  }

 private:
  fs::path keep(std::string_view bytes, const std::string& hash) const {
    fs::path kept = store_.source(hash);
    make_folders(kept.parent_path());
    write_file(kept, bytes);
    return kept;
  }

  void reject(const fs::path& file, const Url& origin, const std::string& hash) {
    HashMismatch mismatch = explain_mismatch(file, /*is_meant_as_archive=*/true);
    if (mismatch.cause == Cause::checksum_mismatch) {
      changed_file_ = origin.file_name();
      mismatch.description += "; its SHA-256 is " + hash;
    }
    note_problem(origin, mismatch.description);
  }

  void note_problem(const Url& origin, const std::string& problem) {
    problems_.push_back(format("{}: {}", origin.shown, problem));
    options_.progress(format("{}: skipping {}", recipe_.title(), problems_.back()));
  }

  const Recipe& recipe_;
  const PinStore& store_;
  const SyncOptions& options_;
  Strings problems_;
  std::optional<std::string> changed_file_;
};

}  // namespace

fs::path fetch_source(const Recipe& recipe, const PinStore& store, const SyncOptions& options) {
  const std::string job = "source-" + recipe.mirrors.front().sha256;
  const FileLock held(store.lock(job), [&] {
    options.progress(format("{}: waiting for another underpin to fetch it", recipe.title()));
  });
  Fetcher fetcher(recipe, store, options);
  std::optional<fs::path> archive = fetcher.from_store();
  for (const fs::path& folder : options.archive_folders) {
    archive = archive ? archive : fetcher.from_folder(folder);
  }
  if (!archive) {
    remove_tree(store.work(job));
    const TemporaryFolder scratch(store.work(job));
    for (const Recipe::Mirror& mirror : recipe.mirrors) {
      archive = archive ? archive : fetcher.from_mirror(mirror, scratch.path());
    }
  }
  remove_tree(store.work(job));
  if (!archive) {
    throw PinFailure({fetcher.failure()});
  }
  return *archive;
}

}  // namespace underpin
