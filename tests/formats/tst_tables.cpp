#include "compute/statistics/design.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

namespace {

const Samples threeFiles{3, {"d/sub-01/anat/sub-01_T1w.nii.gz", "d/sub-02_T1w.nii", "d/sub-10_T1w.hdr"}, "sample"};

JoinedTable joined(const std::string& text, const Samples& samples = threeFiles)
{
    return joinTable(parseTable(text, "t.csv", samples.count), samples, {});
}

std::string groupsIn(const std::string& text)
{
    const JoinedTable table = joined(text);
    return join(table.column(table.table.find("group")));
}

} // namespace

class Tables : public QObject {
    Q_OBJECT

private slots:
    void readsTablesAsPeopleSaveThem()
    {
        for (const char* text :
             {"id,group\nsub-10,c\nsub-01,a\nsub-02,b\n",
              "\xEF\xBB\xBFID;Group;age\r\nsub-10;c;1,5\r\n;;\r\nSUB-01; a ;2\r\n\"sub-02\";\"b\";3,25",
              "Study of pain,,\n\nage,group,participant_id\n10,c,10\n2,a,1\n1,b,02\n",
              "# exported\nfile\tgroup\t\nsub-02_T1w.nii\tb\t\nx/sub-10_T1w.hdr\tc\t\nsub-01_T1w\ta\t\n",
              "id group\rsub-01   a\rsub-10 c\rsub-02 b\r", "a\nb\nc\n", "group\na\nb\nc"})
            QCOMPARE(groupsIn(text), "a, b, c");
        QCOMPARE(groupsIn("id,group\nsub-01,\"x, \"\"y\"\"\"\nsub-02,b\nsub-10,c\n"), "x, \"y\", b, c");
    }

    void namesTheRowsAndFilesThatDoNotFit()
    {
        VERIFY_ERROR(joined("id,group\nsub-01,a\nsub-02,b\nsub-10,a\nsub-02,a\n"),
                     "'sub-02' is on both line 3 and line 5");
        VERIFY_ERROR(joined("id,group\nsub-01,a\nsub-03,b\nsub-10,a\n"),
                     "no ID for: d/sub-02_T1w.nii. Its unmatched IDs are: sub-03 (line 3)");
        VERIFY_ERROR(joined("a\nb\n"), "there are 3 samples");
        VERIFY_ERROR(joined("id,group\nsub-01,a,b\nsub-02,b\nsub-10,a\n"), "Line 2 of t.csv has 3 cells");
        VERIFY_ERROR(joined("id,group\nsub-01,a\nsub-02,b\n", {2, {"sub-01_run-1.nii", "sub-01_run-2.nii"}}),
                     "matches both");
        VERIFY_ERROR(joined(std::string("i\0d\0", 4)), "not UTF-8");
        VERIFY_ERROR(joined("group\na\n\na\n"), "'group' at the top of t.csv looks like a header");
        VERIFY_ERROR(joined("subject,group\ns2,a\ns1,b\n", {2, {}, "subject"}), "named after the axis");
        QCOMPARE(joined("subject,group\n7,a\n5,b\n", {2, {}, "subject", {5, 7}}).rowOf, (Shape{1, 0}));
        VERIFY_CONTAINS(join(joined("id,group\nsub-01,a\nsub-02,b\nsub-10,a\nsub-99,b\n").warnings), "sub-99 (line 5)");
        const JoinedTable positional = joined("id,group\nA,a\nB,b\nC,a\n");
        VERIFY_CONTAINS(positional.note, "by position");
        VERIFY_CONTAINS(join(positional.warnings), "No ID in t.csv matches");
    }

    void readsLabelsAndCovariates()
    {
        QCOMPARE(Grouping::of("g", {"10", "2", "n/a", "2.0", "", "<NA>", "None"}).summary(), "2: 2, 10: 1, None: 1");
        VERIFY_ERROR(Grouping::of("g", {"Male", "male"}), "differ only in letter case");
        Covariates covariates;
        covariates.add("age", {"1,5", "NA", "2"});
        covariates.add("site", {"b", "a", "c"});
        QCOMPARE(covariates.columns.size(), 3U);
        VERIFY_CLOSE(covariates.columns[0], {1.5, gap, 2}, 0);
        VERIFY_CLOSE(covariates.columns[1], {1, 0, 0}, 0);
    }
};

HALOCLINE_SUITE(Tables)
#include "tst_tables.moc"
