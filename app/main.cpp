#include "app/cli/commands.h"
#include "app/process.h"

int main(int argc, char** argv)
{
    halocline::prepareProcess();
    return halocline::runCommandLine(argc, argv);
}
