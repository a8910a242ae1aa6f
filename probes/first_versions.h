#pragma once

// glibc 2.34 gave some functions a new default version. The first one is still there.
#ifdef __aarch64__
#define FIRST_VERSION "GLIBC_2.17"
#else
#define FIRST_VERSION "GLIBC_2.2.5"
#endif
#define FIRST_VERSION_OF(name) ".symver " name ", " name "@" FIRST_VERSION "\n"
