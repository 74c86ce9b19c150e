add_executable(order_tests bidi_test.cpp layout_test.cpp test_page.cpp)
target_link_libraries(order_tests PRIVATE ocrc::runtime Catch2::Catch2WithMain)
add_test(NAME order COMMAND order_tests)
