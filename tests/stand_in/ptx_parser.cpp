#include "compute/core/error.h"
#include "tests/stand_in/ptx_kernel.h"
#include "tests/stand_in/ptx_text.h"

#include <algorithm>
#include <cstring>

namespace halocline::test {
namespace {

using Kind = PtxInstruction::Kind;

/// Of a type such as ".b64" or "f32".
int bytesOfType(const std::string& type)
{
    return std::stoi(type.substr(type.find_first_of("0123456789"))) / 8;
}

std::uint64_t literalOf(const std::string& word)
{
    const bool isReal = word.size() > 2 && std::string_view("fFdD").find(word[1]) != std::string_view::npos;
    return isReal ? std::stoull(word.substr(2), nullptr, 16) : std::stoull(word, nullptr, 0);
}

/// Such as ".align 8 .b8 name[64]", with any initial values after it.
struct Declaration {
    explicit Declaration(const Names& words)
    {
        const auto named = std::ranges::find_if(
            words, [](const std::string& word) { return !word.starts_with('.') && !parseInteger(word); });
        const Names parts = split(*named, "[]");
        name = parts[0];
        elementBytes = bytesOfType(named[-1]);
        bytes = elementBytes * (parts.size() == 1 ? 1 : parseInteger(parts[1]).value_or(0));
        values.assign(named + 1, words.end());
    }

    std::string name;
    Index elementBytes, bytes;
    Names values;
};

class Translator {
public:
    Translator(const PtxText& text, const std::string& name)
        : m_text(text)
    {
        if (!text.functions.contains(name))
            throw DeviceError("There is no kernel {}.", name);
        const PtxFunction& entry = text.functions.at(name);
        kernel.name = name;
        const Declaration params({std::ranges::find(entry.header, ".param"), entry.header.end()});
        kernel.paramBytes = params.bytes;
        m_symbols[params.name] = baseOf(Region::Params);
        if (const auto bound = std::ranges::find(entry.header, ".maxntid"); bound != entry.header.end())
            kernel.mostThreads = std::stoi(bound[1]);
        for (const auto* statements : {&entry.body, &text.variables})
            for (const PtxStatement& statement : *statements)
                declare(statement);
        translate(entry, {});
        emit({Kind::Exit});
    }

    PtxKernel kernel;

private:
    /// The names of one call of a function.
    struct Frame {
        std::map<std::string, int> registers;
        std::map<std::string, int> labels;
        std::vector<std::pair<std::size_t, std::string>> branches;
        std::map<int, std::array<int, 2>> products; ///< The factors of each that the assembler may fuse.
    };

    static Index reserve(Index& used, Index bytes) { return std::exchange(used, used + ceilDiv(bytes, 16) * 16); }

    void declare(const PtxStatement& statement)
    {
        const bool isShared = statement.head == ".shared" || statement.head == ".extern";
        if (!isShared && !contains({".local", ".global", ".const"}, statement.head))
            return;
        const Declaration variable(statement.words);
        if (m_symbols.contains(variable.name))
            return;
        if (isShared)
            m_symbols[variable.name] = reserve(kernel.staticSharedBytes, variable.bytes);
        else if (statement.head == ".local")
            m_symbols[variable.name] = baseOf(Region::Local) + reserve(kernel.localBytes, variable.bytes);
        else
            addTable(variable);
    }

    void addTable(const Declaration& variable)
    {
        Index size = std::ssize(kernel.tables);
        Index place = reserve(size, variable.bytes);
        m_symbols[variable.name] = baseOf(Region::Tables) + place;
        kernel.tables.resize(size);
        for (const std::string& value : variable.values) {
            const std::uint64_t bits = literalOf(value);
            std::memcpy(&kernel.tables[std::exchange(place, place + variable.elementBytes)], &bits,
                        variable.elementBytes);
        }
    }

    int constant(std::uint64_t bits)
    {
        const auto [entry, isNew] = kernel.constants.try_emplace(bits, kernel.registers);
        kernel.registers += isNew ? 1 : 0;
        return entry->second;
    }

    int registerOf(const std::string& word)
    {
        static const std::map<std::string, int> special{
            {"%tid.x", PtxKernel::ThreadIndex}, {"%ctaid.x", PtxKernel::BlockIndex}, {"%laneid", PtxKernel::LaneIndex}};
        if (word[0] == '-' || std::isdigit(word[0]) != 0)
            return constant(literalOf(word));
        if (m_symbols.contains(word))
            return constant(m_symbols.at(word));
        if (special.contains(word))
            return special.at(word);
        if (word.find('.') != std::string::npos)
            throw DeviceError("The stand-in does not know the register {}.", word);
        const auto [entry, isNew] = m_frame.registers.try_emplace(word, kernel.registers);
        kernel.registers += isNew ? 1 : 0;
        return entry->second;
    }

    PtxInstruction& emit(PtxInstruction instruction)
    {
        if (m_statement) {
            const std::string& guard = m_statement->guard;
            instruction.guardNegated = guard.starts_with('!');
            instruction.guard = guard.empty() ? -1 : registerOf(guard.substr(instruction.guardNegated ? 1 : 0));
            instruction.text = m_statement->text;
        }
        if (!instruction.operands.empty())
            m_frame.products.erase(instruction.operands[0]);
        return kernel.code.emplace_back(std::move(instruction));
    }

    /// Returns the register of the result, which is the first operand.
    int compute(const std::string& opcode, const std::vector<int>& operands)
    {
        emit({Kind::Compute, operands, arithmeticOf(opcode)});
        return operands[0];
    }

    int temporary(const std::string& opcode, std::vector<int> operands)
    {
        operands.insert(operands.begin(), kernel.registers++);
        return compute(opcode, operands);
    }

    void translate(const PtxFunction& function, std::map<std::string, int> arguments)
    {
        Frame caller = std::exchange(m_frame, {std::move(arguments)});
        for (const PtxStatement& statement : function.body) {
            m_statement = &statement;
            if (statement.head.ends_with(':')) {
                m_frame.labels[statement.head] = static_cast<int>(kernel.code.size());
                m_frame.products.clear();
            } else if (statement.head.starts_with('.')) {
                declare(statement);
            } else {
                translate(statement, split(statement.head, "."));
            }
        }
        m_statement = nullptr;
        m_frame.labels["end"] = static_cast<int>(kernel.code.size());
        for (const auto& [place, label] : m_frame.branches)
            kernel.code[place].target = m_frame.labels.at(label);
        m_frame = std::move(caller);
    }

    void translate(const PtxStatement& statement, const Names& opcode)
    {
        const std::string& name = opcode[0];
        if (name == "bra" || name == "ret") {
            m_frame.branches.emplace_back(kernel.code.size(), name == "ret" ? "end" : statement.words[0] + ':');
            emit({Kind::Branch});
        } else if (name == "call") {
            call(statement.words);
        } else if (name == "cp") {
            copyLater(opcode[2], statement.words);
        } else if (contains({"ld", "st", "atom", "red"}, name)) {
            access(opcode, statement.words);
        } else {
            std::vector<int> operands;
            for (const std::string& word : statement.words)
                operands.push_back(registerOf(word.substr(0, word.find('|'))));
            if (contains({"bar", "shfl", "vote", "mma"}, name))
                collective(statement.head, operands);
            else
                arithmetic(statement, opcode, operands);
        }
    }

    /// A function's parameters are registers, one for each offset, which it shares with its caller.
    void call(Names words)
    {
        const auto named
            = std::ranges::find_if(words, [&](const auto& word) { return m_text.functions.contains(word); });
        const PtxFunction& callee = m_text.functions.at(*named);
        words.erase(named);
        std::map<std::string, int> arguments;
        auto actual = words.begin();
        for (auto word = callee.header.begin(); word != callee.header.end(); ++word) {
            if (*word != ".param")
                continue;
            const Declaration formal({word, callee.header.end()});
            for (Index offset = 0; offset < formal.bytes; offset += 4)
                arguments[fmt::format("{}+{}", formal.name, offset)]
                    = registerOf(fmt::format("{}+{}", *actual, offset));
            ++actual;
        }
        translate(callee, std::move(arguments));
    }

    void access(const Names& opcode, Names words)
    {
        const auto bracketed = std::ranges::find_if(words, [](const auto& word) { return word.starts_with('['); });
        const Names place = split(bracketed->substr(1, bracketed->size() - 2), "+");
        words.erase(bracketed);
        PtxInstruction instruction{.offset = place.size() > 1 ? literalOf(place[1]) : 0,
                                   .bytes = bytesOfType(opcode.back()),
                                   .isSigned = opcode.back().starts_with('s')};
        for (const std::string& word : words)
            instruction.operands.push_back(registerOf(word));
        if (contains(opcode, "param") && !place[0].starts_with('%') && !m_symbols.contains(place[0]))
            return passArguments(opcode[0] == "ld", place[0], instruction);
        instruction.address = registerOf(place[0]);
        if (contains(opcode, "shared")) {
            const int offset = temporary("add.u32", {instruction.address, constant(instruction.offset)});
            instruction.address = temporary("cvt.u64.u32", {offset});
            instruction.offset = baseOf(Region::Shared);
        }
        instruction.kind = opcode[0] == "ld" ? Kind::Load : Kind::Store;
        if (opcode[0] == "atom" || opcode[0] == "red") {
            instruction.kind = Kind::Atomic;
            instruction.compute = arithmeticOf(opcode.end()[-2] + '.' + opcode.back());
        }
        emit(std::move(instruction));
    }

    /// `cp.async` of 16 bytes reads at once, and writes when it is waited for.
    void copyLater(const std::string& kind, const Names& words)
    {
        if (kind == "commit_group") {
            emit({Kind::CommitCopies});
        } else if (kind == "wait_group") {
            emit({.kind = Kind::AwaitCopies, .target = std::stoi(words[0])});
        } else {
            access({"ld", "global", "b64"}, {"copiedLow", "copiedHigh", words[1]});
            access({"st", "shared", "b64"}, {words[0], "copiedLow", "copiedHigh"});
            kernel.code.back().kind = Kind::LateStore;
        }
    }

    void passArguments(bool reads, const std::string& parameter, const PtxInstruction& access)
    {
        std::uint64_t offset = access.offset;
        for (const int own : access.operands) {
            const int passed
                = registerOf(fmt::format("{}+{}", parameter, std::exchange(offset, offset + access.bytes)));
            compute("mov", {reads ? own : passed, reads ? passed : own});
        }
    }

    void collective(const std::string& opcode, std::vector<int> operands)
    {
        static const std::map<std::string, Kind> kinds{{"bar.sync", Kind::Barrier},
                                                       {"bar.warp.sync", Kind::WarpBarrier},
                                                       {"shfl.sync.bfly.b32", Kind::Shuffle},
                                                       {"shfl.sync.idx.b32", Kind::Shuffle},
                                                       {"vote.sync.ballot.b32", Kind::Ballot},
                                                       {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", Kind::Mma},
                                                       {"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32", Kind::Mma}};
        if (!kinds.contains(opcode))
            throw DeviceError("The stand-in does not know the instruction {}.", opcode);
        if (opcode == "shfl.sync.bfly.b32")
            operands[2] = temporary("xor.b32", {PtxKernel::LaneIndex, operands[2]});
        emit({kinds.at(opcode), operands});
    }

    void arithmetic(const PtxStatement& statement, const Names& opcode, const std::vector<int>& operands)
    {
        if (opcode[0] == "cvta")
            compute(contains(opcode, "to") ? "sub.u64" : "add.u64",
                    {operands[0], operands[1], constant(contains(opcode, "shared") ? baseOf(Region::Shared) : 0)});
        else if (opcode[0] == "mov" && operands.size() == 3)
            moveHalves(statement, operands);
        else if (contains(opcode, "cc") || contains({"addc", "subc", "madc"}, opcode[0]))
            withCarry(opcode, operands);
        else if (contains({"mul.f64", "add.f64", "sub.f64"}, statement.head))
            fusable(statement.head, operands);
        else
            compute(statement.head, operands);
    }

    void moveHalves(const PtxStatement& statement, const std::vector<int>& operands)
    {
        const int half = constant(statement.head == "mov.b64" ? 32 : 16);
        if (statement.text.ends_with('}')) {
            compute("bfi.b64", {operands[0], operands[2], operands[1], half, half});
        } else {
            compute("mov", {operands[0], operands[2]});
            compute("shr.u64", {operands[1], operands[2], half});
        }
    }

    void withCarry(const Names& opcode, const std::vector<int>& operands)
    {
        const std::string type = fmt::format(".u{}", 8 * bytesOfType(opcode.back()));
        const bool subtracts = opcode[0].starts_with("sub");
        const int first
            = operands.size() == 3 ? operands[1] : temporary("mul." + opcode[1] + type, {operands[1], operands[2]});
        const int carried = temporary("mov", {opcode[0].ends_with('c') ? registerOf("carry") : constant(0)});
        if (contains(opcode, "cc"))
            compute((subtracts ? "borrow" : "carry") + type, {registerOf("carry"), first, operands.back(), carried});
        const std::string step = subtracts ? "sub.u64" : "add.u64";
        compute(step, {operands[0], temporary(step, {first, operands.back()}), carried});
    }

    /// The assembler may fuse a product and a sum that name no rounding, so the stand-in does in all straight code.
    void fusable(const std::string& opcode, const std::vector<int>& operands)
    {
        const auto signedAs = [&](int value) { return opcode == "sub.f64" ? temporary("neg.f64", {value}) : value; };
        if (opcode == "mul.f64") {
            const std::array factors{temporary("mov", {operands[1]}), temporary("mov", {operands[2]})};
            m_frame.products[compute(opcode, operands)] = factors;
        } else if (m_frame.products.contains(operands[1])) {
            const auto [a, b] = m_frame.products.at(operands[1]);
            compute("fma.f64", {operands[0], a, b, signedAs(operands[2])});
        } else if (m_frame.products.contains(operands[2])) {
            const auto [a, b] = m_frame.products.at(operands[2]);
            compute("fma.f64", {operands[0], signedAs(a), b, operands[1]});
        } else {
            compute(opcode, operands);
        }
    }

    const PtxText& m_text;
    std::map<std::string, std::uint64_t> m_symbols;
    Frame m_frame;
    const PtxStatement* m_statement = nullptr;
};

} // namespace

PtxKernel parseKernel(std::string_view module, const std::string& name)
{
    return Translator(PtxText(module), name).kernel;
}

} // namespace halocline::test
