#include "tests/app/program.h"

#include <sys/resource.h>

using namespace halocline;
using namespace halocline::test;

/// The program's peak memory, with a field of 128 MiB and results that are twice that or more.
class MemoryLimit : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void holds_data()
    {
        QTest::addColumn<QString>("call");
        for (const char* call : {"fft --along z -o a.npy", "profile --over none -o a.nc -o a.nii",
                                 "spectrum --along x --over none -o a.nc",
                                 "profile -v 'cumint(data - mean(data, z), z)' --over none -o a.nc",
                                 "profile --levels z=0:127:0.5 -o a.nc"})
            QTest::newRow(call) << call;
    }
    void holds()
    {
        QFETCH(QString, call);
        const Outcome outcome = shell(fmt::format("truncate -s 128M a.bin && halocline {} a.bin --shape 128,512,512 "
                                                  "--type float32 --memory 32M --device cpu --threads 2 && rm a.n*",
                                                  call.toStdString()),
                                      m_scratch);
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        rusage children{};
        getrusage(RUSAGE_CHILDREN, &children);
        QCOMPARE_LT(children.ru_maxrss, 128 * 1024);
        QCOMPARE(m_scratch.files(), Names{"a.bin"});
    }
};

HALOCLINE_SUITE(MemoryLimit)
#include "tst_memory_limit.moc"
