#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <type_traits>
#include <unordered_map>

namespace underpin {

/// Values that are made when they are first asked for, by any number of threads. Each is made once,
/// and stays where it is. Only those who ask for the same key wait for its maker.
template <typename Key, typename Value>
class SharedCache {
 public:
  /// If `make` throws, the next caller tries again.
  template <typename Make>
  const Value& get(const Key& key, const Make& make) {
    Slot& slot = slot_for(key);
    if (!slot.is_made) {
      const std::scoped_lock making(slot.lock);
      if (!slot.is_made) {
        slot.value = make();
        slot.is_made = true;
      }
    }
    return slot.value;
  }

  /// Null unless the value has been made.
  const Value* find(const Key& key) const {
    const std::shared_lock reading(lock_);
    const auto found = slots_.find(key);
    return found != slots_.end() && found->second.is_made ? &found->second.value : nullptr;
  }

 private:
  struct Slot {
    std::mutex lock;
    std::atomic<bool> is_made = false;
    Value value = {};
  };

  Slot& slot_for(const Key& key) {
    {
      const std::shared_lock reading(lock_);
      if (const auto found = slots_.find(key); found != slots_.end()) {
        return found->second;
      }
    }
    const std::scoped_lock writing(lock_);
    return slots_[key];
  }

  static constexpr bool has_hash = std::is_default_constructible_v<std::hash<Key>>;

  mutable std::shared_mutex lock_;
  std::conditional_t<has_hash, std::unordered_map<Key, Slot>, std::map<Key, Slot>> slots_;
};

}  // namespace underpin
