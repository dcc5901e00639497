#include "compute/gpu/cuda/toolkit_places.h"
#include "tests/support/suite.h"

#include <dlfcn.h>

using namespace halocline;
using namespace halocline::test;

class ToolkitPlaces : public QObject {
    Q_OBJECT

private slots:
    void aLibraryOffTheLoadersPathIsFoundInTheToolkit()
    {
        const Scratch toolkit;
        Dl_info anyLibrary;
        QVERIFY(dladdr(dlsym(RTLD_DEFAULT, "zlibVersion"), &anyLibrary) != 0);
        std::filesystem::create_directory(toolkit / "lib64");
        for (const char* name : {"lib64/libmade.so.13", "lib64/libmade-parts.so.13.0"})
            std::filesystem::copy_file(anyLibrary.dli_fname, toolkit / name);
        const auto open
            = [] { return openToolkitLibrary("libmade.so.13", "libmade-parts.so.", usualToolkitFolders(13)); };
        QVERIFY(!open());
        VERIFY_CONTAINS(dlerror(), "libmade.so.13");
        qputenv("CUDA_HOME", (toolkit / "").c_str());
        QVERIFY(open());
        QVERIFY(dlopen((toolkit / "lib64/libmade-parts.so.13.0").c_str(), RTLD_LAZY | RTLD_NOLOAD));
    }
};

HALOCLINE_SUITE(ToolkitPlaces)
#include "tst_toolkit_places.moc"
