#include "compute/core/files.h"
#include "compute/io/tables/fsl_design.h"
#include "compute/statistics/cells.h"
#include "compute/statistics/joining.h"
#include "compute/statistics/predictor.h"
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
    void takesRowNamesAndPaddingAndWarnsOfTraps()
    {
        QCOMPARE(joined("\"id\" \"g\"\n\"1\" \"sub-10\" \"a\"\n\"2\" \"sub-01\" \"b\"\n\"3\" \"sub-02\" \"b\"\n").rowOf,
                 (Shape{1, 2, 0}));
        QCOMPARE(parseTable("id,g\n1,a\u00a0\n2,a\n", "t", 2).column(1), (Names{"a", "a"}));
        VERIFY_CONTAINS(join(joined("g,h\na,x\na,x\nb,x\n", {3, {"s1.nii", "s10.nii", "s2.nii"}, "sample"}).warnings),
                        "s10.nii comes before s2.nii");
        Names warnings;
        numbersIn("change", {"-9", "-3", "4"}, warnings);
        QVERIFY(warnings.empty());
        numbersIn("age", {"31", "-999", "45"}, warnings);
        VERIFY_CONTAINS(join(warnings), "'age' holds -999");
    }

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
        Names warnings;
        VERIFY_CLOSE(Predictor::of("age", {"1,5", "NA", "2"}, warnings).numbers, {1.5, gap, 2}, 0);
        QCOMPARE(Predictor::of("site", {"b", "a", "c"}, warnings).coded(), (Vectors{{0, 1, -1}, {1, 0, -1}}));
        QCOMPARE(Grouping::of("g", joined("g\ncaf\u00e9\ncafe\u0301\ncaf\u00e9\n").column(0)).labels.size(), 1U);
    }

    void readsThousandsSeparatorsOrSaysWhyNot()
    {
        Names warnings;
        const auto numbers = [&](const Names& cells) { return Predictor::of("icv", cells, warnings).numbers; };
        for (const Names& cells : {Names{"1,234,567", "1,500", "-987.5"}, Names{"1.234.567", "1.500", "-987,5"},
                                   Names{"1 234 567", "1\u202f500", "-987,5"}, Names{"1'234'567", "1500", "-987.5"}})
            QCOMPARE(numbers(cells), (Values{1234567, 1500, -987.5}));
        QCOMPARE(numbers({"1,234", "0,125", "2"}), (Values{1.234, 0.125, 2}));
        QVERIFY(warnings.empty());
        VERIFY_ERROR(numbers({"1,234", "987"}), "may be a thousands separator");
        QCOMPARE(numbers({"1,234", "2,500"}), (Values{1.234, 2.5}));
        VERIFY_CONTAINS(join(warnings), "read as a decimal comma");
    }

    void findsIdsAnywhereInThePaths()
    {
        const auto rows = [](const std::string& table, const Names& files) {
            return joined(table, {std::ssize(files), files, "sample"}).rowOf;
        };
        const Names vbm{"mri/smwp1sub-01_T1w.nii", "mri/smwp1sub-02_T1w.nii", "mri/smwp1sub-10_T1w.nii"};
        QCOMPARE(rows("participant_id,g\nsub-10,a\nsub-01,b\nsub-02,c\n", vbm), (Shape{1, 2, 0}));
        QCOMPARE(rows("Subj,g\n10,a\n1,b\n2,c\n", vbm), (Shape{1, 2, 0}));
        QCOMPARE(rows("code,g\nS10,a\nS1,b\n", {"S1.feat/stats/cope1.nii", "S10.feat/stats/cope1.nii"}), (Shape{1, 0}));
        QCOMPARE(rows("id,g\nP07,a\nC07,b\n", {"controls/swrC07.nii", "patients/new/swrP07.nii"}), (Shape{1, 0}));
        const Names sessions{"sub-1_ses-1.nii", "sub-1_ses-2.nii", "sub-2_ses-1.nii", "sub-2_ses-2.nii"};
        QCOMPARE(rows("session,subject\n2,2\n2,1\n1,2\n1,1\n", sessions), (Shape{3, 1, 2, 0}));
        VERIFY_ERROR(rows("id,g\nsub-01,a\nsub-03,b\nsub-04,c\n", vbm), "no ID for: mri/smwp1sub-02_T1w.nii");
        VERIFY_ERROR(rows("code,g\nS1,a\nS3,b\nS4,b\n", {"S1.feat/c.nii", "S2.feat/c.nii", "S5.feat/c.nii"}),
                     "no ID for");
        VERIFY_ERROR(rows("id,g\n1,a\n2,b\n", {"a1_b2.nii", "a2_b1.nii"}), "more than one part");
        // Neither a score nor the folder of a group is an ID.
        QCOMPARE(rows("rank,g\n2,a\n3,a\n1,b\n4,b\n", {"a/img1.nii", "a/img2.nii", "b/img3.nii", "b/img4.nii"}),
                 (Shape{0, 1, 2, 3}));
        QCOMPARE(joined("member,g\nr2,a\nr1,b\n", {2, {}, "member", {}, {"r1", "r2"}}).rowOf, (Shape{1, 0}));
    }

    void takesPlinksMissingCodes()
    {
        const SampleTable table = parseTable("FID IID PHENO age\nf a 1 -9\nf b 0 0\nf c 2 31\nf d -9 2\n", "p.txt", 4);
        QCOMPARE(join(table.column(2)), "1, NA, 2, NA");
        QCOMPARE(join(table.column(3)), "NA, 0, 31, 2");
        QCOMPARE(join(parseTable("id,x\na,-9\nb,0\n", "t.csv", 2).column(1)), "-9, 0");
    }

    void readsFslMatrices()
    {
        const FslMatrix contrasts = FslMatrix::parse(
            "/ContrastName1\t\"A > B\"\r\n/NumWaves\t2\r\n/NumContrasts\t2\r\n\r\n/Matrix\r\n1.0e+00 -1 \r\n0\t1\r\n",
            "c.con");
        QCOMPARE(contrasts.rows, (Vectors{{1, -1}, {0, 1}}));
        QCOMPARE(contrasts.rowNames, (Names{"A > B", "2"}));
        VERIFY_ERROR(FslMatrix::parse("/NumPoints 3\n/Matrix\n1\n1\n", "d.mat"), "says /NumPoints 3");
        VERIFY_ERROR(FslMatrix::parse("1 0\n1\n", "d.mat"), "Line 2 of d.mat has 1 numbers");
        REQUIRE_SAMPLE(path, "imaging/design.mat");
        QCOMPARE(FslMatrix::parse(readFile(path), path).rows,
                 (Vectors{{1, 0.5000837}, {1, 0.5001823}, {1, 0.5001329}}));
    }
};

HALOCLINE_SUITE(Tables)
#include "tst_tables.moc"
