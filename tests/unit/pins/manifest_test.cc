#include "pins/manifest.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/url.h"
#include "knowledge/embedded.h"
#include "pins/built_in.h"
#include "pins/inputs.h"

namespace underpin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Manifest manifest_with(const std::string& dependency) {
  return Manifest::parse("format = 1\n[[dependency]]\n" + dependency, "/kit/underpin.toml");
}

TEST(Manifest, StartsFromAKnownRecipeAndReplacesWhatIsGiven) {
  const Recipe recipe =
      manifest_with("name = 'openssl'\nversion = '1.1.1w'\noptions = []").recipes.at(0);
  EXPECT_EQ(recipe.build, BuildSystem::openssl);
  EXPECT_THAT(recipe.libraries, ElementsAre("ssl", "crypto"));
  EXPECT_THAT(recipe.options, ElementsAre());
}

TEST(Manifest, NamesEachMistake) {
  const std::string zlib = "name = 'zlib'\nversion = '1.3.1'\n";
  const std::map<std::string, std::string> messages = {
      {"name = 'zlib'\nversion = '0.1'", "zlib 1.3.1"},
      {"name = '../x'\nversion = '1'\nbuild = 'make'", ":3: name"},
      {zlib + "mirrors = [{ url = 'z.tgz', sha256 = 'abc' }]", "64 hexadecimal digits"},
      {zlib + "mirrors = []", "at least one"},
      {zlib + "folder = '../up'", "without `..`"},
      {zlib + "options = ['--with={prefix:other}']", "must be in `depends`"},
      {zlib + "depends = ['zlib']", "cycle: zlib -> zlib"},
      {zlib + "[[dependency]]\n" + zlib, "is already a name or a library of zlib"}};
  for (const auto& mistake : messages) {
    EXPECT_THAT([&] { manifest_with(mistake.first); },
                ThrowsMessage<Error>(HasSubstr(mistake.second)));
  }
  EXPECT_THAT([] { Manifest::parse("format = 2\nnew = 1", "underpin.toml"); },
              ThrowsMessage<Error>(HasSubstr("reads format 1, not 2")));
}

TEST(KnownRecipes, PinAReleaseOfTheirVersionOverHttps) {
  for (const KnownRecipe& known : built_in_recipes()) {
    const Url url(known.recipe.mirrors.front().url);
    EXPECT_EQ(url.scheme, "https");
    EXPECT_THAT(url.file_name(),
                HasSubstr(known.recipe.name + '-' + known.recipe.version + ".tar"));
    EXPECT_FALSE(known.sonames.empty());
  }
  for (const TomlTable& table : embedded_table("recipes.toml").tables("recipe")) {
    EXPECT_TRUE(table.has("source")) << table.place();
  }
}

RC_GTEST_PROP(BuildOrder, PutsEachRecipeOnceAfterWhatItNeeds, ()) {
  Recipes recipes(*rc::gen::inRange<std::size_t>(1, 20));
  Strings names;
  for (Recipe& recipe : recipes) {
    std::ranges::copy_if(names, std::back_inserter(recipe.depends),
                         [](const auto&) { return *rc::gen::arbitrary<bool>(); });
    recipe.name = std::to_string(names.size());
    names.insert(names.begin(), recipe.name);
  }
  Strings built;
  for (const Recipe& recipe : in_build_order(recipes, names)) {
    for (const std::string& needed : recipe.depends) {
      RC_ASSERT(contains(built, needed));
    }
    built.push_back(recipe.name);
  }
  RC_ASSERT(std::ranges::is_permutation(built, names));
}

RC_GTEST_PROP(BuildInputs, ComeBackFromTheirStoredForm, ()) {
  const auto text = rc::gen::container<std::string>(rc::gen::elementOf(std::string("a \"\\\n,}=")));
  const BuildInputs inputs{*rc::gen::container<std::map<std::string, std::string>>(text, text)};
  RC_ASSERT(BuildInputs::parse(inputs.text()).values == inputs.values);
}

TEST(Url, HidesSecretsAndKnowsGitsShortForm) {
  const Url url("HTTPS://me:secret@Example.org:8443/a/b.tgz?token=1#top");
  EXPECT_EQ(url.host, "example.org");
  EXPECT_EQ(url.shown, "https://Example.org:8443/a/b.tgz");
  EXPECT_EQ(Url("git@example.org:a/b.git").scheme, "ssh");
  EXPECT_EQ(Url("file:///a%20b/c").local_file(), fs::path("/a b/c"));
}

}  // namespace
}  // namespace underpin
