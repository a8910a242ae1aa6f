#pragma once

#include <string>
#include <string_view>

namespace underpin {

inline constexpr std::string_view secret_mask = "***";

/// How much of `address`, the text after a URL's "://", is its user, password and closing `@`.
///
/// People paste passwords without percent-encoding. Such a URL fails, and so it is just the kind
/// that error messages quote. A password may therefore have any character, even `/`, `@` or a
/// space. Where the text can be read in two ways, the reading that hides more is taken.
std::size_t login_length(std::string_view address);

/// `text` with secret_mask for what authenticates in each of its URLs: the user and password, a
/// conda channel's token, and the values of parameters such as `token` or `signature`.
std::string mask_url_secrets(std::string_view text);

}  // namespace underpin
