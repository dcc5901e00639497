#include "tests/audit/machine_code.h"

#include "compute/core/files.h"
#include "compute/gpu/cuda/nvrtc_compiler.h"

#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace halocline::test {
namespace {

struct Instruction {
    Index address = 0;
    QString opcode;
    QString operands;

    [[nodiscard]] bool isLoad() const { return opcode.startsWith("LDG") && opcode != "LDGDEPBAR"; }
    [[nodiscard]] Index lastNumber() const { return operands.section("0x", -1).toLongLong(nullptr, 16); }
    [[nodiscard]] bool isProduct() const { return opcode.startsWith("HMMA"); }

    [[nodiscard]] bool isFloat64() const
    {
        static const QRegularExpression pattern(R"(^D(ADD|MUL|FMA|SETP|MNMX)|F64|64H)");
        return opcode.contains(pattern);
    }

    /// The first that it names is the one that a load writes.
    [[nodiscard]] std::vector<int> registers() const
    {
        static const QRegularExpression pattern(R"(\bR(\d+))");
        std::vector<int> numbers;
        for (const QRegularExpressionMatch& match : pattern.globalMatch(operands))
            numbers.push_back(match.captured(1).toInt());
        return numbers;
    }

    [[nodiscard]] bool usesResultOf(const Instruction& load) const
    {
        const int first = load.registers().at(0);
        const int count = load.opcode.contains(".128") ? 4 : (load.opcode.contains(".64") ? 2 : 1);
        return std::ranges::any_of(registers(), [&](int named) { return named >= first && named < first + count; });
    }
};

using Code = std::span<const Instruction>;

std::vector<Instruction> instructionsOf(std::string_view listing)
{
    static const QRegularExpression line(R"(/\*([0-9a-f]{4,})\*/\s+(?:@!?U?P\d\s+)?([A-Z][\w.]*)([^;]*);)");
    std::vector<Instruction> code;
    for (const QRegularExpressionMatch& match : line.globalMatch(QString::fromUtf8(listing)))
        code.push_back({match.captured(1).toLongLong(nullptr, 16), match.captured(2), match.captured(3)});
    return code;
}

/// Each ends in a branch backwards. Those after the last exit only return from rare cases, such as a slow division.
std::vector<Code> loopsOf(Code code)
{
    std::vector<Code> loops;
    const auto lastExit = std::ranges::find(code.rbegin(), code.rend(), "EXIT", &Instruction::opcode).base();
    for (auto end = code.begin(); end != lastExit; ++end) {
        const Index target = end->lastNumber();
        if (end->opcode.startsWith("BRA") && target < end->address)
            loops.emplace_back(std::ranges::find(code, target, &Instruction::address), end + 1);
    }
    return loops;
}

Code mainLoopOf(Code code)
{
    const std::vector<Code> loops = loopsOf(code);
    const auto holds = [](Code loop, const Instruction& one) { return &one >= loop.data() && &one <= &loop.back(); };
    const auto weight = [](Code part) {
        return std::pair(std::ranges::count_if(part, &Instruction::isProduct),
                         std::ranges::count_if(part, &Instruction::isLoad));
    };
    Code main;
    for (const Code loop : loops) {
        const auto isWithin = [&](Code other) {
            // A search of a small table, one entry at a time, is no main loop.
            return other.size() < loop.size() && holds(loop, other.back()) && weight(other).second > 1;
        };
        if (std::ranges::none_of(loops, isWithin) && weight(loop) > weight(main))
            main = loop;
    }
    const Index outside = std::ranges::count_if(code, [&](const Instruction& one) {
        return one.isLoad() && std::ranges::none_of(loops, [&](Code loop) { return holds(loop, one); });
    });
    return weight(main).first == 0 && outside > weight(main).second ? code : main;
}

struct LoadInFlight {
    const Instruction* load;
    Index productsBefore;
    Index batch; ///< Of a copy to shared memory, which ends at a wait for its batch and not at a use.

    [[nodiscard]] bool endsAt(const Instruction& next, Index batchesEnded) const
    {
        if (!load->opcode.startsWith("LDGSTS"))
            return next.usesResultOf(*load);
        return next.opcode.startsWith("DEPBAR") && batch < batchesEnded - next.lastNumber();
    }
};

/// Goes round several times, since a load may be used on a later turn.
void followLoads(Code loop, KernelFacts& facts)
{
    std::vector<LoadInFlight> inFlight;
    std::optional<Index> fewestProducts;
    Index products = 0;
    Index batches = 0;
    for (std::size_t step = 0; step < 4 * loop.size(); ++step) {
        const Instruction& next = loop[step % loop.size()];
        std::erase_if(inFlight, [&](const LoadInFlight& load) {
            if (!load.endsAt(next, batches))
                return false;
            fewestProducts = std::min(fewestProducts.value_or(products), products - load.productsBefore);
            return true;
        });
        if (next.isLoad())
            inFlight.push_back({&next, products, batches});
        products += next.isProduct() ? 1 : 0;
        batches += next.opcode == "LDGDEPBAR" ? 1 : 0;
        facts.loadsInFlight = std::max(facts.loadsInFlight, std::ssize(inFlight));
    }
    facts.productsAheadOfUse = fewestProducts.value_or(0);
}

QString dump(const QString& option, const QString& binary)
{
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("NVDISASM_PATH", std::filesystem::path(HALOCLINE_CUOBJDUMP).parent_path().c_str());
    process.setProcessEnvironment(environment);
    process.start(HALOCLINE_CUOBJDUMP, {option, binary});
    if (!process.waitForFinished(-1) || process.exitCode() != 0)
        throw Error("cuobjdump failed: {}", process.readAllStandardError().toStdString());
    return process.readAllStandardOutput();
}

} // namespace

KernelFacts readSass(std::string_view listing)
{
    const std::vector<Instruction> code = instructionsOf(listing);
    const Code loop = mainLoopOf(code);
    KernelFacts facts{.instructions = std::ssize(loop),
                      .loads = std::ranges::count_if(loop, &Instruction::isLoad),
                      .float64 = std::ranges::count_if(loop, &Instruction::isFloat64)};
    followLoads(loop, facts);
    return facts;
}

std::map<std::string, KernelFacts> inspectKernels(const std::string& source)
{
    CudaLibraries cuda = CudaLibraries::installed();
    cuda.kernels = BinaryCache(HALOCLINE_KERNEL_CACHE);
    const QTemporaryDir folder;
    const QString binary = folder.filePath("kernels.cubin");
    writeFile(binary.toStdString(), compileKernels(cuda, source, 90));

    std::map<std::string, KernelFacts> kernels;
    for (const QString& listing : dump("-sass", binary).split("Function : ").mid(1))
        kernels[listing.section('\n', 0, 0).trimmed().toStdString()] = readSass(listing.toStdString());
    static const QRegularExpression usage(R"(Function (\w+):\s+REG:(\d+) STACK:(\d+) SHARED:\d+ LOCAL:(\d+))");
    for (const QRegularExpressionMatch& match : usage.globalMatch(dump("-res-usage", binary))) {
        KernelFacts& facts = kernels.at(match.captured(1).toStdString());
        facts.registers = match.captured(2).toInt();
        facts.spilledBytes = match.captured(3).toInt() + match.captured(4).toInt();
    }
    return kernels;
}

} // namespace halocline::test
