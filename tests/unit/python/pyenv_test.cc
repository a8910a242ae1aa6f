#include "python/pyenv.h"

#include "support/scratch.h"

namespace underpin {
namespace {

TEST(Pyenv, TakesTheNewestPlainReleaseOfASeries) {
  const Scratch top;
  top.shell(R"(
    for name in 3.13.1 3.13.2 3.13.3t 3.13.4-venv; do
      mkdir -p versions/$name/bin && touch versions/$name/bin/python
    done
  )");
  const auto chosen = [&](const std::string& choice) {
    Environment environment;
    environment.set("PYENV_VERSION", choice);
    return behind_pyenv_shim(top.path() / "shims/python", environment, Root());
  };
  EXPECT_EQ(chosen("3.13"), top.path() / "versions/3.13.2/bin/python");
  EXPECT_EQ(chosen("3.13t"), top.path() / "versions/3.13.3t/bin/python");
  EXPECT_EQ(chosen("3.13.4-venv"), top.path() / "versions/3.13.4-venv/bin/python");
  top.shell("mkdir -p clone/bin && touch clone/bin/python");
  EXPECT_EQ(chosen("../clone"), std::nullopt);
  EXPECT_EQ(chosen(top / "clone"), std::nullopt);
}

}  // namespace
}  // namespace underpin
