# Gives the target `spectral` its three header-only dependencies.

include(FetchContent)

set(spectral_found_packages "")
set(spectral_third_party ${CMAKE_INSTALL_INCLUDEDIR}/spectral-third-party)

# Uses the enclosing project's TARGET, else an installed package, else the sources that FROM
# names, in the words of FetchContent_Declare.
# Fetched sources are only an include path: their own CMake would add targets, options and install
# rules to the consumer's project. They are installed with ours, so that an installed tree works.
function(spectral_depend_on package)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;INCLUDE;HEADERS" "FROM")
  if(NOT TARGET ${arg_TARGET})
    FetchContent_Declare(${package} ${arg_FROM} SOURCE_SUBDIR headers-only
      FIND_PACKAGE_ARGS CONFIG GLOBAL)
    FetchContent_MakeAvailable(${package})
  endif()

  if(TARGET ${arg_TARGET})
    target_link_libraries(spectral INTERFACE ${arg_TARGET})
    set(spectral_found_packages ${spectral_found_packages} ${package} PARENT_SCOPE)
    return()
  endif()

  FetchContent_GetProperties(${package} SOURCE_DIR sources)
  target_include_directories(spectral SYSTEM INTERFACE
    $<BUILD_INTERFACE:${sources}/${arg_INCLUDE}> $<INSTALL_INTERFACE:${spectral_third_party}>)
  if(SPECTRAL_INSTALL)
    set(headers ${sources}/${arg_INCLUDE}/${arg_HEADERS})
    if(IS_DIRECTORY ${headers})
      install(DIRECTORY ${headers} DESTINATION ${spectral_third_party})
    else()
      install(FILES ${headers} DESTINATION ${spectral_third_party})
    endif()
    file(GLOB licenses ${sources}/COPYING* ${sources}/LICENSE*)
    install(FILES ${licenses} DESTINATION ${spectral_third_party}/licenses/${package})
  endif()
endfunction()

spectral_depend_on(Eigen3 TARGET Eigen3::Eigen INCLUDE . HEADERS Eigen FROM
  URL https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz
  URL_HASH SHA256=e9c326dc8c05cd1e044c71f30f1b2e34a6161a3b6ecf445d56b53ff1669e3dec)
spectral_depend_on(Spectra TARGET Spectra::Spectra INCLUDE include HEADERS Spectra FROM
  GIT_REPOSITORY https://github.com/yixuan/spectra.git
  GIT_TAG 6841bcbacaa0f0a8446210314e682057a084be4e) # 1.2.0
spectral_depend_on(nanoflann TARGET nanoflann::nanoflann INCLUDE include HEADERS nanoflann.hpp FROM
  GIT_REPOSITORY https://github.com/jlblancoc/nanoflann.git
  GIT_TAG 7812aa08260b6971af2230b1ac446d54f7939822) # 1.12.1
