/* Runs the tests of hiz.hpp. It is either linked to the library or, with -DDLOPEN, opens
 * $HIZ_LIBRARY. */
#include "tests/hosts/cxx/fixture.hpp"

int main()
{
    headless gl;
    if (!headless_open(&gl, {false, false, 43, 0, 0, 0}))
        return 1;
    const int failures = run_handle_tests() + run_range_tests() + run_failure_tests();
    headless_close(&gl);
    return failures != 0;
}
