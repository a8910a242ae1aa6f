#include "report/console.h"

#include "base/escape.h"
#include "base/names.h"
#include "base/url_secrets.h"

namespace underpin {
namespace {

constexpr auto sgr_parameters = make_names<Style>({{Style::bold, "1"},
                                                   {Style::faint, "2"},
                                                   {Style::error, "1;31"},
                                                   {Style::warning, "1;33"},
                                                   {Style::note, "1;36"},
                                                   {Style::success, "1;32"}});

}  // namespace

Console::Console(Stream stream, const Environment& environment)
    : stream_(stream),
      colour_(is_terminal(stream) && environment.get("NO_COLOR").value_or("").empty() &&
              environment.get("TERM") != "dumb") {}

void Console::line(std::initializer_list<Span> spans) const {
  write_to(stream_, render(spans) + '\n');
}

bool Console::can_ask() const { return is_terminal(Stream::input) && is_terminal(stream_); }

bool Console::confirm(std::string_view question) const {
  write_to(stream_, render({{question, Style::bold}, " [y/N] "}));
  const std::optional<std::string> answer = read_input_line();
  if (!answer) {
    blank_line();
    return false;
  }
  return contains(Strings{"y", "Y", "yes", "Yes", "YES"}, trim(*answer));
}

std::string Console::render(std::initializer_list<Span> spans) const {
  std::string text;
  for (const Span& span : spans) {
    const std::string shown = printable(mask_url_secrets(span.text));
    if (colour_ && span.style != Style::plain) {
      text += format("\x1b[{}m{}\x1b[0m", sgr_parameters.of(span.style), shown);
    } else {
      text += shown;
    }
  }
  return text;
}

void print_data(std::string_view text) {
  if (!write_to(Stream::output, text)) {
    throw os_error("write to", "standard output");
  }
}

}  // namespace underpin
