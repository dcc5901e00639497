find_program(HALOCLINE_CUOBJDUMP cuobjdump REQUIRED)

add_executable(gpu_audit audit.cpp budgets.cpp gpu_audit.cpp machine_code.cpp)
target_link_libraries(gpu_audit PRIVATE halocline_stand_in Qt6::Core nlohmann_json::nlohmann_json)
target_compile_definitions(gpu_audit PRIVATE HALOCLINE_CUOBJDUMP="${HALOCLINE_CUOBJDUMP}")
halocline_compile_by_folder(gpu_audit)
add_test(NAME gpu_audit COMMAND gpu_audit)
