#include "python/literals.h"

#include <gtest/gtest.h>

namespace underpin {
namespace {

std::string literals_as_json(std::string_view text) {
  return Json::array(read_python_literals(text)).dump();
}

TEST(PythonLiterals, AreReadAsReprWritesThem) {
  EXPECT_EQ(literals_as_json(R"({'a': ["it's", 'b\'"\\']}, {'x',}, {}, (), None, True) + rest)"),
            R"([{"a":["it's","b'\"\\"]},["x"],{},[],null,true])");
}

TEST(PythonLiterals, EndAtAnythingElse) {
  for (const std::string& rest : {std::string("name"), std::string("'open\\"), std::string("[1]"),
                                  std::string(100'000, '[')}) {
    EXPECT_EQ(literals_as_json("False, " + rest), "[false]");
  }
}

}  // namespace
}  // namespace underpin
