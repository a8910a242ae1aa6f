#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/log_lines.h"
#include "support/logs.h"

namespace underpin {
namespace {

using testing::ElementsAre;

const std::string no_header = "a.c:1:10: fatal error: zmq.h: No such file or directory\n";
const std::string no_target =
    "CMake Error at CMakeLists.txt:4 (target_link_libraries):\n"
    "  Target \"app\" links to:\n\n    net::ssl\n\n  but the target was not found.\n";

std::string filler(std::size_t bytes) {
  std::string text;
  for (int i = 0; text.size() < bytes; ++i) {
    text += format("-- Installing: /opt/include/part{}.h\n", i * i);
  }
  return text.substr(0, bytes) + '\n';
}

RC_GTEST_PROP(Lines, CountAsSimpleOnlyBeforeTheFirstSpecialByte, ()) {
  const std::string before(*rc::gen::inRange<std::size_t>(0, 100),
                           *rc::gen::element('a', '\n', ':', '/'));
  const std::string special =
      *rc::gen::element<std::string>("@", "://", "\x1b", "\r", "\t", "\x7f", "é");
  const std::size_t length = simple_length(before + special + std::string(40, 'a'));
  RC_ASSERT(length <= before.size());
  RC_ASSERT(length + 16 > before.size());
}

TEST(Lines, LoseTheirPrefixesAndKeepTheirMessage) {
  for (const std::string prefix :
       {"2025-03-04T10:11:12.1234567Z ", "#12 41.07 ", "[20:12:10] ",
        "[rank0]: ", "[1,0]<stderr>:", "(Worker pid=94) ", "> | ", "web-1  | ",
        "Mar  4 10:11:12 n7 job[41]: ", "node07: ", "10:11:12.5Z stderr F ", "E   ",
        "3: ", "[task 2025-07-01T05:06] [train]   "}) {
    EXPECT_EQ(without_prefixes(prefix + "1 error generated"), "1 error generated") << prefix;
  }
  for (const std::string_view line :
       {"[ERROR] x", "[-Werror=address]", "[ 41%] Linking", "#error x", "Error"}) {
    EXPECT_EQ(without_prefixes(line), line);
  }
}

RC_GTEST_PROP(Lines, LoseAPrefixThatNearlyAllHave, ()) {
  const auto prefix = *rc::gen::element<std::string>(
      "orion-{}: ", "train-7c{}d main | ", "job {} out> ", "rank {} - ", "app/web.{}: ", "orion ");
  const Strings messages = {"cc -c a.c", "Traceback (most recent call last):", "-- Found X",
                            "  indented", "a.c:1: error: x"};
  Strings lines;
  for (const std::string& message : messages) {
    lines.push_back(replace_all(prefix, "{}", std::to_string(*rc::gen::inRange(0, 999))) + message);
  }
  const CommonMargin margin(join(lines, "\n"));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    RC_ASSERT(margin.content_of(lines[i]) == trim(messages[i]));
  }
}

TEST(Lines, KeepTheNameOfTheProgramThatSaysThemAll) {
  for (const std::string line :
       {"/usr/bin/ld: cannot find -lz", "make[1]: *** [a] Error 1", "a.c:3:1: error: x",
        "checking for a... no", "ERROR: x", "gcc-12: error: x"}) {
    EXPECT_EQ(CommonMargin(format("{}\n{}\n{}\n", line, line, line)).content_of(line), line);
  }
}

TEST(Scanner, KeepsChannelsApart) {
  LogScanner scanner(test_signatures);
  scanner.feed(2, no_header.substr(0, 26));
  scanner.feed(1, "progress\n");
  scanner.feed(2, no_header.substr(26));
  const LogReading reading = std::move(scanner).finish();
  ASSERT_EQ(reading.clues.size(), 1);
  EXPECT_EQ(reading.clues[0].subject, "zmq.h");
  EXPECT_EQ(reading.clues[0].line.number, 2);
}

TEST(Scanner, FindsAClueAfterAHugeLineAndManyWarnings) {
  std::string log = std::string(2'000'000, 'x') + '\n';
  for (int i = 0; i < 1000; ++i) {
    log +=
        format("dlopen: lib{}.so: cannot open shared object file: No such file or directory\n", i);
  }
  const LogReading reading = scan_log(log + no_header);
  ASSERT_EQ(reading.clues.size(), ClueList::most_subjects_per_signature + 1);
  EXPECT_EQ(reading.clues.back().line, (LogLine{1002, std::string(trim(no_header))}));
}

TEST(Scanner, CountsEveryRepeatOnce) {
  std::string log;
  for (int i = 0; i < 9000; ++i) {
    log += format("a.c:(.text+0x{}): undefined reference to `f{}'\n", i, i);
  }
  std::size_t seen = 0;
  for (const Clue& clue : scan_log(log).clues) {
    seen += 1 + clue.repeats;
  }
  EXPECT_EQ(seen, 9000);
}

TEST(Scanner, ReadsEveryPageOfALongDenseLogInOrder) {
  constexpr std::size_t errors = 40'000;
  std::string log;
  for (std::size_t i = 0; i < errors; ++i) {
    log += format(
        "/src/part{0}/a.c:1:10: fatal error: zmq{0}.h: No such file or directory\n"
        "make[1]: *** [Makefile:9: part{0}.o] Error 1\n",
        i);
  }
  const SignatureIndex index(test_signatures());
  LogScanner pulling(index);
  std::string_view rest = log;
  pulling.feed_all([&] {
    const std::string_view piece = rest.substr(0, 100'000);
    rest.remove_prefix(piece.size());
    return piece;
  });
  for (const LogReading& reading : {std::move(pulling).finish(), scan_log(log)}) {
    ASSERT_EQ(reading.clues.size(), ClueList::most_subjects_per_signature);
    EXPECT_EQ(reading.clues.front().subject, "zmq0.h");
    EXPECT_EQ(reading.clues.front().actor(), "/src/part0/a.c");
    EXPECT_EQ(reading.clues.back().repeats, errors - reading.clues.size());
    EXPECT_EQ(reading.follow_on_errors, errors);
    const Strings recipes = reading.values_of("failed_recipe");
    ASSERT_EQ(recipes.size(), RecentFacts::most_values);
    EXPECT_EQ(recipes.back(), format("Makefile:9: part{}.o", errors - 1));
  }
}

TEST(Scanner, FindsAClueWhereverAPageOrAPieceEnds) {
  for (std::size_t before = 180'000; before < 270'000; before += 2999) {
    EXPECT_THAT(errors_in(filler(before) + no_target + filler(80'000)),
                ElementsAre("missing-target net::ssl"))
        << before;
  }
  for (std::size_t before = FlatLog::longest_piece - 60; before < FlatLog::longest_piece;
       before += 7) {
    EXPECT_THAT(errors_in(std::string(before, '.') + ' ' + no_header),
                ElementsAre("missing-header zmq.h"))
        << before;
  }
}

TEST(Scanner, UndoesATerminalsWrapping) {
  const std::string text =
      "/usr/bin/c++ -O2 -fPIC -I/home/user/project/include "
      "-I/home/user/project/third_party/include "
      "-c /home/user/project/src/network/transport.cc -o build/objects/network/transport.cc.o\n"
      "/home/user/project/src/network/transport.cc:1:10: fatal error: zmq_addon.hpp: No such file "
      "or directory\n";
  for (const std::size_t width : {66, 72, 80}) {
    std::string wrapped;
    for (std::string_view line : split(text, "\n")) {
      for (; !line.empty(); line.remove_prefix(std::min(width, line.size()))) {
        wrapped.append(line.substr(0, width)).push_back('\n');
      }
    }
    EXPECT_THAT(errors_in(wrapped), ElementsAre("missing-header zmq_addon.hpp")) << width;
  }
}

TEST(Scanner, IgnoresSourceThatACompilerQuotes) {
  EXPECT_THAT(
      errors_in("a.c:3:9: warning: unused\n    3 |   puts(\"CUDA out of memory\");\n      |   ^\n"),
      testing::IsEmpty());
}

TEST(Scanner, ShowsTheLastLinesWhenNothingLooksLikeAnError) {
  EXPECT_THAT(scan_log("a\nb\n\nc\nd").likeliest_lines,
              ElementsAre(LogLine{2, "b"}, LogLine{4, "c"}, LogLine{5, "d"}));
}

TEST(Scanner, SeesAnExceptionAfterSourceThatIsAsWideAsATerminal) {
  std::string source = "    raise RuntimeError(message)  # ";
  source.resize(80, 'x');
  EXPECT_THAT(errors_in("Traceback (most recent call last):\n" + source +
                        "\nRuntimeError: CUDA out of memory\n"),
              ElementsAre("gpu-out-of-memory"));
}

TEST(Scanner, KeepsTheSpaceWhereTextWasWrappedAtWords) {
  EXPECT_THAT(
      errors_in("RuntimeError: Detected that PyTorch and torchvision were compiled with different\n"
                "CUDA versions. PyTorch has CUDA Version=11.7 and torchvision has CUDA "
                "\nVersion=11.8.\n"),
      ElementsAre("cuda-version-mismatch 11.7"));
}

RC_GTEST_PROP(Scanner, IgnoresColourLineEndingsPrefixesAndChunking, ()) {
  const Strings colours = {"\x1b[01;31m", "\x1b[m\x1b[K", "\x1b(B", "\x1b]8;;file:///a\x1b\\"};
  const auto prefix = *rc::gen::element<std::string>("", "50%\r", "#12 41.07 ", "10:11:12.5Z ",
                                                     "[cmake] ", "1> [CMake] ");
  const auto ending = *rc::gen::element<std::string>("\n", "\r\n", " \r\n\r\n", " ");
  std::string log = "\ufeff";
  for (const std::string_view line : split(no_target, "\n")) {
    log += ending == " " || (line.empty() && prefix.ends_with('\r')) ? "" : prefix;
    for (const char c : line) {
      log += (*rc::gen::inRange(0, 8) == 7 ? *rc::gen::elementOf(colours) : "") + c;
    }
    log += ending;
  }
  LogScanner scanner(test_signatures);
  const auto chunk = *rc::gen::inRange<std::size_t>(1, 40);
  for (std::size_t at = 0; at < log.size(); at += chunk) {
    scanner.feed(0, std::string_view(log).substr(at, chunk));
  }
  const LogReading reading = std::move(scanner).finish();
  RC_ASSERT(reading.clues.size() == 1U);
  RC_ASSERT(reading.clues[0].subject == "net::ssl");
}

RC_GTEST_PROP(Scanner, CountsLinesThroughAnyBytes, (const std::string& noise)) {
  const auto lines = static_cast<std::size_t>(std::ranges::count(noise, '\n'));
  RC_ASSERT(scan_log(noise + "\n\n" + no_header).clues.back().line.number == lines + 3);
}

}  // namespace
}  // namespace underpin
