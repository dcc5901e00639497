#include "compute/field/dates.h"
#include "compute/io/formats/open.h"
#include "compute/io/write/netcdf_writer.h"
#include "compute/request/open_inputs.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

namespace {

std::string dateOf(double value, const std::string& units, const std::string& calendar = {})
{
    return formatCoordinate(value, units, calendarNamed(calendar).value());
}

} // namespace

class Times : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    int m_files = 0;

    /// Its values are `first`, and so on.
    std::string series(const Values& times, const std::string& units, const std::string& calendar = "standard",
                       double first = 0)
    {
        Values values = ramp(std::ssize(times));
        std::ranges::transform(values, values.begin(), [&](double value) { return first + value; });
        const NetcdfSample sample{
            {{"time", std::ssize(times)}},
            {{"time", {"time"}, times, {{"units", units}, {"calendar", calendar}}}, {"a", {"time"}, values}}};
        return sample.write(m_scratch / fmt::format("{}.nc", ++m_files));
    }

    static std::string joinedTable(const Names& files) { return csvOf(run(openFiles({.files = files}), {})); }

private slots:
    void everyCalendarAgreesWithCftime()
    {
        const std::map<std::string, std::string> answers{
            {"standard", "1500-02-29 06:00, 1582-10-03 18:00, 1582-10-04 18:00, 1900-03-11 06:00, 2001-03-21 06:00, "
                         "0405-01-06 06:00"},
            {"proleptic_gregorian", "1500-03-01 06:00, 1582-10-04 18:00, 1582-10-05 18:00, 1900-03-02 06:00, "
                                    "2001-03-12 06:00, 0404-12-29 06:00"},
            {"julian", "1500-02-29 06:00, 1582-10-03 18:00, 1582-10-04 18:00, 1900-02-27 06:00, 2001-03-08 06:00, "
                       "0405-01-06 06:00"},
            {"noleap", "1500-03-01 06:00, 1582-10-24 18:00, 1582-10-25 18:00, 1900-06-07 06:00, 2001-07-12 06:00, "
                       "0404-04-08 06:00"},
            {"all_leap", "1500-02-29 06:00, 1582-08-02 18:00, 1582-08-03 18:00, 1899-05-03 06:00, 2000-02-27 06:00, "
                         "0407-04-05 06:00"},
            {"360_day", "1500-02-29 06:00, 1583-12-16 18:00, 1583-12-17 18:00, 1905-12-27 06:00, 2008-06-27 06:00, "
                        "0389-01-17 06:00"}};
        for (const auto& [calendar, expected] : answers) {
            Names dates;
            for (const double days : {2.0, 30169.5, 30170.5, 146100.0, 183000.0, -400000.0})
                dates.push_back(dateOf(days, "days since 1500-02-27 06:00", calendar));
            QCOMPARE(join(dates), expected);
        }
        QCOMPARE(dateOf(1, "days since 1582-10-04"), "1582-10-15 00:00");
        QCOMPARE(dateOf(1, "days since 2000-02-28", "365_DAY"), "2000-03-01 00:00");
    }

    void everyDayHasOneDate()
    {
        for (const Calendar calendar : {Calendar::Standard, Calendar::ProlepticGregorian, Calendar::Julian,
                                        Calendar::NoLeap, Calendar::AllLeap, Calendar::Days360})
            for (Index day = -800'000; day < 100'000; day += day / 100 == -1414 ? 1 : 13)
                QVERIFY(dayNumber(dateOfDay(day, calendar), calendar) == day);
    }

    void epochsAreReadAsTheyAreWritten()
    {
        for (const char* epoch :
             {"2000-01-01 06:00", "2000-1-1T06:00:00Z", "2000-01-01_06:00:00.0 UTC", "2000-01-01 00:00 -06:00",
              "2000-01-01 11:30:00+0530", "2000-01-01 06:00:00 0:00", "2000-01-01 00:00:00 -6", "2000-01-01 6"})
            QCOMPARE(dateOf(90, std::string("Minutes since ") + epoch), "2000-01-01 07:30");
        QCOMPARE(dateOf(1.5e9, "nanoseconds since 2000-01-01 00:00:00.5"), "2000-01-01 00:00:02");
        QCOMPARE(dateOf(13.5, "months since 2003-01-01"), "2004-02-15 12:00");
        QCOMPARE(dateOf(1, "months since 2003-01-31"), "2003-02-28 00:00");
        QCOMPARE(dateOf(-2, "years since 2003-07-01"), "2001-07-01 00:00");
        QVERIFY(!TimeUnits::parse("days since 2001-02-29", Calendar::Standard));
    }

    void filesJoinAcrossEpochsOfOneCalendar()
    {
        QCOMPARE(joinedTable({series({1}, "days since 2008-01-01", "noleap", 7),
                              series({0}, "days since 2000-01-01", "365_day")}),
                 "time,a\n0,0\n2921,7\n");
        QCOMPARE(joinedTable(
                     {series({0.5}, "months since 2004-01-01", "standard", 7), series({0}, "months since 2003-01-01")}),
                 "time,a\n0,0\n12.5,7\n");
        // The same words name days that are two apart.
        QCOMPARE(joinedTable({series({0}, "days since 0001-01-01", "proleptic_gregorian", 7),
                              series({0}, "days since 0001-01-01")}),
                 "time,a\n0,0\n2,7\n");
        VERIFY_ERROR(
            joinedTable({series({0}, "days since 2000-01-01", "noleap"), series({1}, "days since 2000-01-01")}),
            "on the noleap");
    }

    void datesAndDurationsSelect()
    {
        const Dataset noons = openFile(series({27.5, 28.5, 29.5, 30, 30.5, 60}, "days since 2008-02-01", "360_day"));
        const auto taken
            = [&](const std::string& part) { return run(noons, {.select = {"time=" + part}}).at("a").values(); };
        QCOMPARE(taken("@2008-02-29:@2008-02-30"), (Values{1, 2}));
        QCOMPARE(taken("@2008-03:@2008-03"), (Values{3, 4}));
        QCOMPARE(taken("@2008-02-30T12:00:@2008-03-01 00:00"), (Values{2, 3}));
        QCOMPARE(taken("@2008-03-01T06:00:"), (Values{4, 5}));
        QCOMPARE(taken(":@2008-02-28"), Values{0});
        QCOMPARE(taken("@2008-02-29"), Values{1});
        QCOMPARE(taken("@2008-04,@2008-02-28"), (Values{5, 0}));
        QCOMPARE(taken("@720h:@31days"), (Values{3, 4}));
        VERIFY_ERROR(taken("@2008-03-31"), "that the 360_day calendar lacks");
        VERIFY_ERROR(taken("@2009-01:@2009-02"), "2008-02-28 12:00 to 2008-04-01 00:00");

        const Dataset model = openFile(series({0, 3600, 7200}, "s"));
        QCOMPARE(run(model, {.select = {"time=@1h"}}).at("a").values(), Values{1});
        VERIFY_ERROR(run(model, {.select = {"time=@2008-01-01"}}), "does not count from one");
    }

    void netcdfKeepsTheCalendarApartFromTheUnits()
    {
        // As the first release wrote them.
        const Result result = run(openFile(series({59}, "days since 2000-01-01 (noleap)", "")), {});
        OutputFile file(m_scratch / "out.nc");
        writeNetcdf(result, {}, file);
        file.commit();
        const Dimension time = openFile(m_scratch / "out.nc").at("a").dims[0];
        QCOMPARE(time.units, "days since 2000-01-01");
        QCOMPARE(time.format(59), "2000-03-01 00:00");
        VERIFY_CONTAINS(join(openFile(series({0}, "days since 2000-01-01", "mars")).warnings),
                        "'mars' is not one of CF's");
    }

    void ticksFallOnWholeDates()
    {
        const TimeUnits time = TimeUnits::parse("days since 1850-01-01", Calendar::Days360).value();
        QCOMPARE(time.ticks(10, 350), (Values{90, 180, 270}));
        QCOMPARE(time.ticks(100, 14000), (Values{3600, 7200, 10800}));
        QCOMPARE(time.ticks(0.1, 1), (Values{0.25, 0.5, 0.75, 1}));
    }
};

HALOCLINE_SUITE(Times)
#include "tst_times.moc"
