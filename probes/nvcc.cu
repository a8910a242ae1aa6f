// The headers of glibc and GCC on which an nvcc that is older than they are stumbles.

#if !defined(__CUDA_ARCH__) || !defined(HEADERS_FOR_HOST_ONLY)
#include <math.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#if __cplusplus >= 201103L
#include <functional>
#endif
#endif

__global__ void fill(float* values) { values[threadIdx.x] = sqrtf(threadIdx.x); }

void launch(float* values) { fill<<<1, 32>>>(values); }
