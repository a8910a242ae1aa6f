# pip cannot install the distribution's packages. Where one is missing, a build by pip unpacks them
# into its own folder. This runs before project(), which looks for the compiler.

if(SKBUILD AND NOT CMAKE_TOOLCHAIN_FILE AND EXISTS /usr/bin/apt-get)
  execute_process(COMMAND dpkg-query --status g++ pkg-config ${debian_libraries}
                  RESULT_VARIABLE is_incomplete OUTPUT_QUIET ERROR_QUIET)
  if(is_incomplete)
    execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/toolchain ${CMAKE_BINARY_DIR}/toolchain
                    COMMAND_ERROR_IS_FATAL ANY)
    set(CMAKE_TOOLCHAIN_FILE ${CMAKE_BINARY_DIR}/toolchain/toolchain.cmake)
  endif()
endif()
