#include <atomic>
#include <thread>

#include "checkpoint/workbench.hpp"
#include "support/dice.hpp"

namespace vaultc::testing {
namespace {

// Root can read and write anything, so modes only matter to another user.
class AsOrdinaryUser {
 public:
  explicit AsOrdinaryUser(bool is_wanted) : was_root_(is_wanted && geteuid() == 0) {
    constexpr unsigned nobody = 65534;
    if (was_root_) REQUIRE((setegid(nobody) == 0 && seteuid(nobody) == 0));
  }
  AsOrdinaryUser(const AsOrdinaryUser&) = delete;
  ~AsOrdinaryUser() {
    if (was_root_) CHECK((seteuid(0) == 0 && setegid(0) == 0));
  }

 private:
  bool was_root_;
};

// Makes and wrecks trees. A deed that the system refuses is simply not done.
class Vandal {
 public:
  Vandal(const Workbench& bench, unsigned seed) : bench_(bench), dice_(seed) {}

  void act(int deeds) {
    while (deeds-- > 0) {
      const fs::path path = some_path();
      const fs::path other = some_path();
      std::error_code ignored;
      const fs::file_status status = fs::symlink_status(path, ignored);
      switch (dice_.below(12)) {
        case 0: host::remove_tree(path); break;
        case 1: fs::rename(path, other, ignored); break;
        case 2: fs::create_hard_link(path, other, ignored); break;
        case 3: mkfifo(path.c_str(), S_IRUSR | S_IWUSR); break;
        case 4:
          if (!fs::is_symlink(status)) chmod(path.c_str(), some_mode());
          break;
        case 5:
          host::remove_tree(path);
          fs::create_symlink(some_target(), path, ignored);
          break;
        case 6:
          if (fs::is_regular_file(status)) change_but_keep_size_and_time(path);
          break;
        case 7:
        case 8:
          if (!fs::is_directory(status)) fs::remove(path, ignored);
          fs::create_directory(path, ignored);
          break;
        default:
          if (!fs::is_regular_file(status)) host::remove_tree(path);
          if (fs::is_regular_file(status) || !fs::exists(fs::symlink_status(path, ignored)))
            std::ofstream(path, std::ios::binary) << some_content();
      }
    }
  }

 private:
  // It leads through no link.
  fs::path some_path() {
    const std::string names =
        "a|b|c|.git|a.b|a b|-rf|line\nbreak|\xff\xfe|é|*|" + std::string(255, 'n');
    std::error_code ignored;
    fs::path path = bench_ / dice_.pick(names);
    while (fs::is_directory(fs::symlink_status(path, ignored)) && dice_.below(5) != 0)
      path /= dice_.pick(names);
    return path;
  }

  std::string some_target() {
    const std::string outside = bench_.outside();
    return dice_.pick("a|..|nowhere|" + outside + "|" + outside + "/file");
  }

  mode_t some_mode() {
    constexpr mode_t modes[] = {0, 0100, 0200, 0444, 0555, 0600, 0755, 0777, 01777, 02755, 04755};
    return modes[dice_.below(std::size(modes))];
  }

  std::string some_content() {
    constexpr std::size_t sizes[] = {mebibyte - 1, mebibyte, mebibyte + 1, 2 * mebibyte};
    const std::size_t size = dice_.below(60) == 0  ? sizes[dice_.below(std::size(sizes))]
                             : dice_.below(6) == 0 ? 0
                                                   : dice_.below(3000);
    if (dice_.below(2) == 0) return noise(size, dice_.below(100));
    std::string plain(size, dice_.below(2) == 0 ? '\0' : 'x');
    return plain;
  }

  void change_but_keep_size_and_time(const fs::path& file) {
    std::error_code ignored;
    const fs::file_time_type time = fs::last_write_time(file);
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary) << dice_.pick("1|2|3");
    fs::last_write_time(file, time, ignored);
  }

  const Workbench& bench_;
  Dice dice_;
};

TEST_CASE("random trees come back byte for byte after random damage") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    const AsOrdinaryUser user(seed % 2 == 1);
    const Workbench bench;
    const Picture outside = picture_of(bench.outside());
    Vandal vandal(bench, seed);
    std::map<checkpoint::Id, Picture> pictures;
    for (const int deeds : {150, 5, 40}) {
      vandal.act(deeds);
      // So that some stamps are old enough to be relied on.
      if (seed % 4 < 2) std::this_thread::sleep_for(std::chrono::milliseconds(25));
      Picture before = bench.picture();
      const checkpoint::Id id = bench.take();
      REQUIRE(first_difference(bench.picture(), before) == "");
      pictures[id] = std::move(before);
    }
    REQUIRE(pictures.at(1).size() > 5);
    for (const checkpoint::Id id : {3, 1, 2}) {
      vandal.act(40);
      const Picture damaged = bench.picture();
      bench.undo(id);
      REQUIRE(first_difference(bench.picture(), pictures.at(id)) == "");
      if (damaged == pictures.at(id)) continue;
      bench.undo();
      REQUIRE(first_difference(bench.picture(), damaged) == "");
    }
    CHECK(first_difference(picture_of(bench.outside()), outside) == "");
  }
}

TEST_CASE("no link is followed while another thread swaps a folder for one") {
  const Workbench bench;
  const std::string secret = noise(100, 1);
  fill(bench.outside() / "file", secret);
  const Picture outside = picture_of(bench.outside());
  for (const char* name : {"folder/file", "folder/other", "folder/deeper/file"})
    fill(bench / name, "first");
  const checkpoint::Id first = bench.take();

  std::atomic<int> swaps = 0;
  std::jthread swapper([&](const std::stop_token& stop) {
    for (std::error_code ignored; !stop.stop_requested() && swaps < 1'000'000; ++swaps) {
      fs::rename(bench / "folder", bench / "away", ignored);
      fs::create_symlink(bench.outside(), bench / "folder", ignored);
      fs::remove(bench / "folder", ignored);
      fs::rename(bench / "away", bench / "folder", ignored);
      fs::remove(bench / "away/other", ignored);
    }
  });
  // Giving way at each file lets the swaps fall between our calls on one processor too.
  checkpoint::Subject subject = bench.subject;
  subject.report = [](const checkpoint::Progress&) { usleep(1); };
  for (int round = 0; round < 100 || swaps < 100; ++round) {
    checkpoint::take(subject, "in a race");
    checkpoint::undo(subject, {.id = first});
  }
  swapper.request_stop();
  swapper.join();

  CHECK(first_difference(picture_of(bench.outside()), outside) == "");
  for (const fs::path& file : bench.stored_files()) CHECK(!has_text(content_of(file), secret));
  bench.undo(first);
  CHECK(content_of(bench / "folder/other") == "first");
}

}  // namespace
}  // namespace vaultc::testing
