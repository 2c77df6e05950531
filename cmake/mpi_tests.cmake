# spectral_add_mpi_test(NAME RANKS COMMAND...) runs a command on that many ranks of this machine.
# The settings are Open MPI's; other implementations ignore them.
function(spectral_add_mpi_test name ranks)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${ARGN})
  set(settings OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=127.0.0.0/8
    OMPI_MCA_plm=isolated ASAN_OPTIONS=detect_leaks=0)
  execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(user STREQUAL "0")
    list(APPEND settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 RESOURCE_LOCK mpi ENVIRONMENT "${settings}")
endfunction()
