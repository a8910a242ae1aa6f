#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "system/environment.h"
#include "system/terminal.h"

namespace underpin {

enum class Style { plain, bold, faint, error, warning, note, success };

struct Span {
  Span(std::string_view span_text, Style span_style = Style::plain)
      : text(span_text), style(span_style) {}
  Span(const std::string& span_text) : text(span_text) {}
  Span(const char* span_text) : text(span_text) {}

  std::string_view text;
  Style style = Style::plain;
};

/// Text for people. Everything is escaped on its way out, and the secrets in URLs are masked, so
/// callers may pass foreign text.
class Console {
 public:
  /// Uses colour on a terminal, unless NO_COLOR is set or TERM is dumb.
  Console(Stream stream, const Environment& environment);

  void line(std::initializer_list<Span> spans) const;
  void blank_line() const { line({}); }

  /// Says why underpin itself cannot go on.
  void refusal(std::string_view reason) const { line({{"underpin", Style::error}, ": ", reason}); }

  /// Shows each step as a faint line.
  Progress progress() const {
    return [console = *this](const std::string& step) { console.line({{step, Style::faint}}); };
  }

  /// Whether someone is there to answer.
  bool can_ask() const;

  /// Asks a yes-or-no question, to which anything but yes is no. Throws Interrupted.
  bool confirm(std::string_view question) const;

 private:
  std::string render(std::initializer_list<Span> spans) const;

  Stream stream_;
  bool colour_;
};

/// For output that a program reads. An Error if it cannot be written, as on a full disk.
void print_data(std::string_view text);

}  // namespace underpin
