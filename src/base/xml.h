#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace underpin {

/// Reads XML of any length piece by piece, in constant memory. It hides Expat.
class XmlReader {
 public:
  struct Element {
    std::string name;
    std::map<std::string, std::string, std::less<>> attributes;
    std::string text;  ///< what follows its last child; empty at its start

    std::string attribute(std::string_view key) const;
  };

  using Handler = std::function<void(const Element&)>;

  /// `name` is the document's, for messages.
  XmlReader(std::string name, Handler on_start, Handler on_end);
  ~XmlReader();

  /// An empty piece ends the document. An Error if it is not XML, is nested deeper than 64, or has
  /// a text of more than 16 MB.
  void feed(std::string_view piece);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace underpin
