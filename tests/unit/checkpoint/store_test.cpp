#include <thread>

#include "base/text.hpp"
#include "checkpoint/expiry.hpp"
#include "checkpoint/workbench.hpp"

namespace vaultc::testing {
namespace {

using std::chrono::days;

// The code with which it fails, if it does.
std::optional<ErrorCode> failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.diagnostic().code;
  }
  return std::nullopt;
}

void flip_byte(const fs::path& file, std::size_t offset) {
  std::string content = content_of(file);
  content.at(offset) ^= 1;
  fill(file, content);
}

void let_stamps_settle() { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }

std::vector<checkpoint::Id> ids_in(const Workbench& bench) {
  return checkpoint::Store(bench.subject).ids();
}

TEST_CASE("content is stored once") {
  const Workbench bench;
  const std::string large = noise(3 * mebibyte, 1);
  fill(bench / "large", large);
  fill(bench / "copy", large);
  fill(bench / "text", std::string(mebibyte, 'x'));
  bench.take();
  const std::uint64_t first = bench.stored_size();
  CHECK((first > large.size() && first < large.size() + 10 * kibibyte));
  fs::rename(bench / "copy", bench / "moved");
  fill(bench / "large", large + "more");
  bench.take();
  CHECK(bench.stored_size() < first + 2 * kibibyte);
}

TEST_CASE("damage anywhere in the store is found before anything is restored") {
  const auto prepare = [](const Workbench& bench) {
    fill(bench / "plain", noise(300, 1));
    fill(bench / "folder/compressed", std::string(1000, 'x'));
    bench.take();
  };
  const Workbench sample;
  prepare(sample);
  const Picture wanted = sample.picture();
  const std::vector<fs::path> files = sample.stored_files();
  int refusals = 0;
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (files[file].filename() == "format") continue;
    // The last stands for cutting the file short, and the one before for removing it.
    for (std::size_t place = 0; place < 52; ++place) {
      CAPTURE(files[file]);
      CAPTURE(place);
      const Workbench bench;
      prepare(bench);
      const fs::path victim = bench.stored_files().at(file);
      if (place < 50) flip_byte(victim, (fs::file_size(victim) - 1) * place / 49);
      if (place == 50) fs::remove(victim);
      if (place == 51) fs::resize_file(victim, fs::file_size(victim) / 2);
      fs::remove_all(bench / "folder");
      fill(bench / "plain", "later");
      const Picture wrecked = bench.picture();

      const bool is_refused = failure_of([&] { bench.undo(); }).has_value();
      refusals += is_refused ? 1 : 0;
      REQUIRE(first_difference(bench.picture(), is_refused ? wrecked : wanted) == "");
      // And the store goes on working.
      const Picture now = bench.picture();
      const checkpoint::Id later = bench.take();
      fs::remove(bench / "plain");
      bench.undo(later);
      REQUIRE(first_difference(bench.picture(), now) == "");
    }
  }
  CHECK(refusals > 90);
}

TEST_CASE("undo does not rely on a damaged copy of a file that it removes") {
  const Workbench bench;
  const checkpoint::Id empty = bench.take();
  const std::string content = noise(5000, 1);
  fill(bench / "work", content);
  let_stamps_settle();
  bench.take();
  const fs::path pack = bench.stored_files().back();
  REQUIRE(content_of(pack).starts_with(content));
  flip_byte(pack, 100);

  bench.undo(empty);
  CHECK(!fs::exists(bench / "work"));
  bench.undo();
  CHECK(content_of(bench / "work") == content);
}

TEST_CASE("a file that changes after it was recorded is not replaced") {
  const Workbench bench;
  fill(bench / "file", "first");
  bench.take();
  fill(bench / "file", "second");
  const auto edit = [&](const checkpoint::Checkpoint&) { fill(bench / "file", "just typed"); };
  const checkpoint::Undone undone = checkpoint::undo(bench.subject, {}, {.recorded = edit});
  REQUIRE(undone.restored.failures.size() == 1);
  CHECK(undone.restored.failures[0].cause == "it changed meanwhile");
  CHECK(content_of(bench / "file") == "just typed");

  // Without its note, the next undo must not take the latest for what was meant.
  flip_byte(store_folder(bench.subject) + "/restoring", 0);
  CHECK(failure_of([&] { bench.undo(); }) == ErrorCode::damaged_checkpoint);
  bench.undo(1);
  CHECK(content_of(bench / "file") == "first");
}

TEST_CASE("a new file that changes after it was recorded is not removed") {
  const Workbench bench;
  bench.take();
  fill(bench / "new", "first");
  const auto edit = [&](const checkpoint::Checkpoint&) { fill(bench / "new", "just typed"); };
  CHECK(checkpoint::undo(bench.subject, {}, {.recorded = edit}).restored.failures.size() == 1);
  CHECK(content_of(bench / "new") == "just typed");
}

TEST_CASE("hard links come back as links, and copies as copies") {
  const Workbench bench;
  for (const char* name : {"closed/kept", "gone/first", "copy", "moved", "edited"})
    fill(bench / name, "same");
  fs::create_hard_link(bench / "closed/kept", bench / "removed");
  fs::create_hard_link(bench / "gone/first", bench / "second");
  fs::create_hard_link(bench / "edited", bench / "edited-too");
  fs::permissions(bench / "closed", fs::perms::owner_read | fs::perms::owner_exec);
  const Picture first = bench.picture();
  bench.take();
  for (const char* name : {"removed", "gone", "second", "copy"}) fs::remove_all(bench / name);
  fill(bench / "edited", "later");
  fs::rename(bench / "moved", bench / "away");
  bench.undo(1, {bench / "moved"});
  CHECK(fs::hard_link_count(bench / "moved") == 1);
  bench.undo(1);
  CHECK(first_difference(bench.picture(), first) == "");
  CHECK(fs::equivalent(bench / "closed/kept", bench / "removed"));
  CHECK(fs::equivalent(bench / "gone/first", bench / "second"));
  CHECK(fs::equivalent(bench / "edited", bench / "edited-too"));
  CHECK(fs::hard_link_count(bench / "copy") == 1);
}

TEST_CASE("no link is made to a file that has changed since it was recorded") {
  const Workbench bench;
  fill(bench / "kept", "first");
  fs::create_hard_link(bench / "kept", bench / "removed");
  bench.take();
  fs::remove(bench / "removed");
  const auto edit = [&](const checkpoint::Checkpoint&) { fill(bench / "kept", "just typed"); };
  CHECK(checkpoint::undo(bench.subject, {}, {.recorded = edit}).restored.failures.empty());
  CHECK(content_of(bench / "removed") == "first");
  CHECK(content_of(bench / "kept") == "just typed");
}

TEST_CASE("a store that lies in the workspace is neither recorded nor restored") {
  Workbench bench;
  bench.subject.state_folder = bench / "state";
  fill(bench / "file", "first");
  bench.take();
  fill(bench / "file", "second");
  CHECK(checkpoint::take(bench.subject, "again").checkpoint.files == 1);
  bench.undo(1);
  CHECK(checkpoint::list(bench.subject).size() == 3);
}

TEST_CASE("a later format is refused, and left alone") {
  const Workbench bench;
  bench.take();
  const fs::path format = fs::path(store_folder(bench.subject)) / "format";
  CHECK(content_of(format).starts_with("vaultc checkpoints 1\n"));
  fill(format, "vaultc checkpoints 2\n");
  const Picture store = picture_of(bench.subject.state_folder);
  CHECK(failure_of([&] { bench.take(); }) == ErrorCode::checkpoint);
  CHECK(failure_of([&] { bench.undo(); }) == ErrorCode::checkpoint);
  CHECK(first_difference(picture_of(bench.subject.state_folder), store) == "");
}

TEST_CASE("checkpoints go by age, with what only they held") {
  const Workbench bench;
  fill(bench / "kept", noise(10'000, 1));
  fill(bench / "old", noise(100'000, 2));
  bench.take();
  fs::remove(bench / "old");
  bench.take();
  const Picture latest = bench.picture();
  const auto drop_after = [&](days later) {
    checkpoint::Store store(bench.subject);
    drop_old_checkpoints(store, {}, store.read(2).time + later);
  };
  drop_after(days(13));
  CHECK(ids_in(bench) == std::vector<checkpoint::Id>{1, 2});
  drop_after(days(16));
  CHECK(ids_in(bench) == std::vector<checkpoint::Id>{2});
  CHECK(bench.stored_size() < 12'000);
  fs::remove(bench / "kept");
  bench.undo();
  CHECK(first_difference(bench.picture(), latest) == "");
}

TEST_CASE("checkpoints go by size, oldest first") {
  Workbench bench;
  bench.subject.quota.bytes = 100 * kibibyte;
  for (unsigned round = 1; round <= 12; ++round) {
    fill(bench / "file", noise(40 * kibibyte, round));
    bench.take();
    CHECK(bench.stored_size() < bench.subject.quota.stored_bytes() + kibibyte);
  }
  const std::vector<checkpoint::Id> left = ids_in(bench);
  REQUIRE((left.size() >= 3 && left.front() + left.size() == 13));
  for (const checkpoint::Id id : left) {
    bench.undo(id);
    CHECK(content_of(bench / "file") == noise(40 * kibibyte, id));
  }
}

TEST_CASE("many small checkpoints are merged, and all kept") {
  const Workbench bench;
  for (int round = 1; round <= 100; ++round) {
    fill(bench / "file", std::to_string(round));
    bench.take();
  }
  const fs::directory_iterator packs(store_folder(bench.subject) + "/packs");
  CHECK(std::distance(packs, {}) < 50);
  for (const checkpoint::Id id : {1, 64, 65, 100}) {
    bench.undo(id);
    CHECK(content_of(bench / "file") == std::to_string(id));
  }
}

TEST_CASE("the store of a workspace that is no longer used is emptied") {
  const Workbench bench;
  checkpoint::Subject other = bench.subject;
  other.workspace = bench.outside();
  checkpoint::take(other, "long ago");
  bench.take();
  CHECK(checkpoint::list(other).size() == 1);
  fs::last_write_time(store_folder(other) + "/list", fs::file_time_type::clock::now() - days(15));
  bench.take();
  CHECK(fs::is_empty(store_folder(other)));
  CHECK(ids_in(bench).size() == 2);
}

TEST_CASE("a workspace past the quota gets no checkpoint, but can still be restored") {
  Workbench bench;
  bench.subject.quota = {.bytes = 1000, .files = 5};
  fill(bench / "file", "first");
  bench.take();
  fill(bench / "file", noise(1001, 1));
  const std::uint64_t size = bench.stored_size();
  CHECK(failure_of([&] { bench.take(); }) == ErrorCode::limit);
  CHECK(bench.stored_size() == size);

  const checkpoint::Undone undone = bench.undo();
  CHECK(content_of(bench / "file") == "first");
  REQUIRE(undone.restored.set_aside.size() == 1);
  CHECK(content_of(undone.restored.set_aside[0]) == noise(1001, 1));

  fs::remove(undone.restored.set_aside[0]);
  for (const char* name : {"a", "b", "c", "d"}) fill(bench / name, "");
  CHECK(failure_of([&] { bench.take(); }) == ErrorCode::limit);
}

TEST_CASE("a workspace that was past the quota is not read again until it fits") {
  Workbench bench;
  bench.subject.quota.bytes = 1000;
  std::uint64_t bytes_read = 0;
  bench.subject.report = [&](const checkpoint::Progress& done) { bytes_read = done.bytes; };
  for (const char* name : {"a/file", "b/file"}) fill(bench / name, noise(600, 1));
  for (const std::uint64_t wanted : {600, 0}) {
    CHECK(failure_of([&] { bench.take(); }) == ErrorCode::limit);
    CHECK(bytes_read == wanted);
  }
  fs::remove(bench / "b/file");
  bench.take();
  fs::remove(bench / "a/file");
  bench.undo();
  CHECK(content_of(bench / "a/file") == noise(600, 1));
}

TEST_CASE("a path is restored alone, with the folders that it needs") {
  const Workbench bench;
  for (const char* name : {"a/b/wanted", "a/b/other", "c"}) fill(bench / name, "first");
  bench.take();
  fs::remove_all(bench / "a");
  fs::create_symlink(bench.outside(), bench / "a");
  fill(bench / "c", "later");
  fill(bench / "new/one", "");
  fill(bench / "new/two", "");
  bench.undo(1, {bench / "a/b/wanted", bench / "new/one"});
  std::vector<std::string> paths;
  for (const auto& [path, line] : bench.picture()) paths.push_back(path);
  CHECK(join(paths, " ") == ". ./a ./a/b ./a/b/wanted ./c ./new ./new/two");
  CHECK(content_of(bench / "c") == "later");
  CHECK(failure_of([&] { bench.undo(1, {bench / "misspelt"}); }) == ErrorCode::checkpoint);
}

TEST_CASE("a tree that is nested too deep does not stand in the way") {
  const Workbench bench;
  fill(bench / "file", "first");
  bench.take();
  fs::path deep = bench / "d";
  for (int level = 0; level < 250; ++level) deep /= "d";
  fill(deep / "file", "deep");
  fs::remove(bench / "file");
  CHECK(checkpoint::take(bench.subject, "deep").unreadable.size() == 1);
  bench.undo(1);
  CHECK(content_of(bench / "file") == "first");
  CHECK(content_of(deep / "file") == "deep");
}

TEST_CASE("sizes are read and written") {
  const std::pair<const char*, std::uint64_t> good[] = {
      {"17", 17},      {"2G", 2 * gibibyte},       {"200m", 200 * mebibyte},
      {"4 KiB", 4096}, {"1.5GB", 1536 * mebibyte}, {"1024T", gibibyte * mebibyte}};
  for (const auto& [text, size] : good) {
    CHECK(parse_size(text) == size);
    CHECK(parse_size(exact_size(size)) == size);
  }
  for (const char* bad : {"", "lots", "G", "-1G", "1.5", "1.G", ".5G", "1.2.3G", "2GG", "2X", "1e9",
                          "1025T", "99999999999999999999"})
    CHECK_MESSAGE(!parse_size(bad), bad);
  CHECK(rounded_size(1536 * mebibyte) == "1.5 GiB");
  CHECK(rounded_size(200 * mebibyte) == "200 MiB");
}

}  // namespace
}  // namespace vaultc::testing
