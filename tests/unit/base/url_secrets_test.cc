#include "base/url_secrets.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/pattern.h"
#include "base/url.h"

namespace underpin {
namespace {

/// Rich in the characters that mean something in a URL. Left out is one whose first word, with the
/// user, is a whole address by itself.
std::string any_password() {
  static const Pattern ends_address(R"(^\d{1,5}(?:[?#'",;)]\S*)?/\S* |@\S+\.[A-Za-z]{2}\S* )");
  const auto character = rc::gen::oneOf(rc::gen::elementOf(std::string("/@:?#%&= '\"[]\\1")),
                                        rc::gen::inRange<char>(' ', '\x7f'), rc::gen::just('\xe4'));
  const std::size_t size = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 24));
  return *rc::gen::suchThat(rc::gen::resize(100, rc::gen::container<std::string>(size, character)),
                            [](const std::string& text) { return !ends_address.found_in(text); });
}

TEST(UrlSecrets, AnyPasswordIsMaskedAndAllElseStays) {
  EXPECT_TRUE(rc::check([] {
    for (int count = 0; count < 50; ++count) {
      const auto pick = [](const Strings& choices) { return *rc::gen::elementOf(choices); };
      const std::string before = pick({"", "fatal: cannot read '", "-DURL="});
      const std::string place =
          pick({"example.org", "a.example.org:8443", "10.0.0.1", "[::1]:80"}) +
          pick({"", "/simple/", "/a.git@v1.0", "/a?b=c"});
      const std::string after = pick({"", "': error 401", " failed; write to help@example.org"});
      const std::string login = format("{}:{}@", pick({"me", "", "me@corp"}), any_password());
      RC_ASSERT(mask_url_secrets(format("{}https://{}{}{}", before, login, place, after)) ==
                format("{}https://***@{}{}", before, place, after));
      RC_ASSERT(Url(format("https://{}{}", login, place)).shown == Url("https://" + place).shown);
    }
  }));
}

TEST(UrlSecrets, TokensAreMasked) {
  for (const auto& [text, masked] : std::initializer_list<std::pair<const char*, const char*>>{
           {"https://token@example.org/a@b", "https://***@example.org/a@b"},
           {"https://example.org/t/ab-12/channel", "https://example.org/t/***/channel"},
           {"'https://example.org/a?v=1&private_token=a/b'c&w=2&X-Amz-Signature=d'.",
            "'https://example.org/a?v=1&private_token=***&w=2&X-Amz-Signature=***'."},
           {"http://a:b@one.org/x,https://c:d@two.org", "http://***@one.org/x,https://***@two.org"},
           {"proxy me:word@example.org:3128 failed", "proxy ***@example.org:3128 failed"},
           {R"("https:\/\/me:word@example.org\/a")", R"("https:\/\/***@example.org\/a")"},
           {"https://example.org/?a=1&amp;token=b", "https://example.org/?a=1&amp;token=***"},
           {"https://me:12/ab@nexus/simple", "https://***@nexus/simple"},
           {"https://me:two words@nexus/simple", "https://***@nexus/simple"},
           {"https://first.last:12#ab@example.org", "https://***@example.org"}}) {
    EXPECT_EQ(mask_url_secrets(text), masked);
    EXPECT_EQ(mask_url_secrets(masked), masked);
  }
}

TEST(UrlSecrets, HarmlessAddressesStay) {
  for (const char* text :
       {"https://example.org/pkg@1.2?author=me&v=2 by me@example.org", "file:///home/a@b/c",
        "git+ssh://git@example.org/a.git@main", "https://example.org:8443/a@1.2",
        "http://nexus:8081/@scope/pkg", "http://gitlab:80/a.git@main", "://", "a://://",
        "tcp://10.0.0.1:29500 as root@node.example.org", "https://discuss.example.org/t/topic/1"}) {
    EXPECT_EQ(mask_url_secrets(text), text);
  }
}

}  // namespace
}  // namespace underpin
