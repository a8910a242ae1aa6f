#include "system/open_watch.h"

#include <poll.h>
#include <sys/inotify.h>

namespace underpin {

OpenWatch::OpenWatch(const fs::path& file) : events_(inotify_init1(IN_CLOEXEC)) {
  if (inotify_add_watch(events_.get(), file.c_str(), IN_OPEN | IN_ONESHOT) < 0) {
    events_.close();
  }
}

bool OpenWatch::stayed_closed() const {
  pollfd wait{events_.get(), POLLIN, 0};
  return events_ && poll(&wait, 1, 0) == 0;
}

}  // namespace underpin
