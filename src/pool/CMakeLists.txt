find_package(Threads REQUIRED)

add_library(ulna_pool STATIC pool.c)
add_library(ulna::pool ALIAS ulna_pool)
ulna_configure_internal(ulna_pool)
target_compile_definitions(ulna_pool PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(ulna_pool PUBLIC ulna::runtime PRIVATE Threads::Threads)
ulna_add_shared(ulna_pool)
