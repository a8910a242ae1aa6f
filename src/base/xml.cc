#include "base/xml.h"

#include <expat.h>

#include <vector>

#include "base/error.h"

namespace underpin {

/// Nothing may be thrown through Expat, which is C. A handler that fails stops the parser instead.
struct XmlReader::State {
  std::string name;
  Handler on_start;
  Handler on_end;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate(nullptr),
                                                                 XML_ParserFree};
  std::vector<Element> open = {};
  std::exception_ptr failure = {};

  static void guarded(void* data, const std::function<void(State&)>& step) {
    constexpr std::size_t deepest = 64;
    constexpr std::size_t longest_text = 16'000'000;
    State& state = *static_cast<State*>(data);
    try {
      if (!state.failure) {
        step(state);
      }
      if (state.open.size() > deepest ||
          (!state.open.empty() && state.open.back().text.size() > longest_text)) {
        throw Error(format("{} is nested too deeply, or has a text that is too long", state.name));
      }
    } catch (...) {
      state.failure = std::current_exception();
      XML_StopParser(state.parser.get(), XML_FALSE);
    }
  }

  static void start(void* data, const char* tag, const char** attributes) {
    guarded(data, [&](State& state) {
      Element& element = state.open.emplace_back(Element{tag});
      for (; *attributes != nullptr; attributes += 2) {
        element.attributes.emplace(attributes[0], attributes[1]);
      }
      state.on_start(element);
    });
  }

  static void end(void* data, const char* /*tag*/) {
    guarded(data, [](State& state) {
      state.on_end(state.open.back());
      state.open.pop_back();
      if (!state.open.empty()) {
        state.open.back().text.clear();
      }
    });
  }

  static void text(void* data, const char* bytes, int count) {
    guarded(data, [&](State& state) {
      state.open.back().text.append(bytes, static_cast<std::size_t>(count));
    });
  }
};

std::string XmlReader::Element::attribute(std::string_view key) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? "" : found->second;
}

XmlReader::XmlReader(std::string name, Handler on_start, Handler on_end)
    : state_(new State{std::move(name), std::move(on_start), std::move(on_end)}) {
  XML_SetUserData(state_->parser.get(), state_.get());
  XML_SetElementHandler(state_->parser.get(), State::start, State::end);
  XML_SetCharacterDataHandler(state_->parser.get(), State::text);
}

XmlReader::~XmlReader() = default;

void XmlReader::feed(std::string_view piece) {
  XML_Parser parser = state_->parser.get();
  if (XML_Parse(parser, piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0) ==
      XML_STATUS_OK) {
    return;
  }
  if (state_->failure) {
    std::rethrow_exception(state_->failure);
  }
  throw Error(format("{} is not XML at line {}: {}", state_->name, XML_GetCurrentLineNumber(parser),
                     XML_ErrorString(XML_GetErrorCode(parser))));
}

}  // namespace underpin
