#include "app/cli/completion.h"

#include "compute/core/error.h"

#include <boost/algorithm/string/replace.hpp>

namespace halocline {
namespace {

/// Where no case gives words, bash completes file names. It makes a word of the = in --flag=value, and zsh does not.
constexpr auto bashFrame = R"sh(_halocline() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} last=${{COMP_WORDS[COMP_CWORD-1]}} words= flag=
  [[ $word == --*=* ]] && last=${{word%%=*}} flag=$last= word=${{word#*=}}
  [[ $last == = ]] && last=${{COMP_WORDS[COMP_CWORD-2]}}
  [[ $word == = ]] && word=
  case ${{COMP_WORDS[1]}}:$last:$word in
    completion:completion:*) words='bash fish zsh' ;;
{}  esac
  [[ $COMP_CWORD == 1 ]] && words='{} --help --version'
  COMPREPLY=($(compgen -P "$flag" -W "$words" -- "$word"))
}}
complete -o default -F _halocline halocline
)sh";

/// zsh can run the function of bash, but then finds no file's name after the = of --flag=value.
constexpr auto zshEnding = R"sh(_halocline_zsh() {
  _bash_complete -F _halocline || { compset -P '--*='; _files; }
}
compdef _halocline_zsh halocline
)sh";

std::string bashScript(const std::vector<CommandWords>& commands)
{
    Names names;
    std::string cases;
    for (const CommandWords& command : commands) {
        names.push_back(command.name);
        Names flags;
        for (const CommandWords::Flag& flag : command.flags) {
            flags.push_back("--" + flag.name);
            if (!flag.values.empty())
                cases += fmt::format("    {}:--{}:*) words='{}' ;;\n", command.name, flag.name, join(flag.values, " "));
        }
        cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, join(flags, " "));
    }
    return fmt::format(bashFrame, cases, join(names, " "));
}

std::string fishWord(const std::string& text)
{
    return "'" + boost::replace_all_copy(boost::replace_all_copy(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fishScript(const std::vector<CommandWords>& commands)
{
    std::string script = "complete -c halocline -n '__fish_seen_subcommand_from completion' -x -a 'bash fish zsh'\n";
    for (const CommandWords& command : commands) {
        script += fmt::format("complete -c halocline -n __fish_use_subcommand -a {} -d {}\n", command.name,
                              fishWord(command.summary));
        for (const CommandWords::Flag& flag : command.flags) {
            script += fmt::format("complete -c halocline -n '__fish_seen_subcommand_from {}' -l {} -d {}", command.name,
                                  flag.name, fishWord(flag.help));
            script += flag.letter.empty() ? "" : " -s " + flag.letter;
            script += !flag.takesValue ? "" : flag.takesFile ? " -r" : " -x";
            script += flag.values.empty() ? "\n" : " -a " + fishWord(join(flag.values, " ")) + "\n";
        }
    }
    return script;
}

} // namespace

std::string completionScript(const std::string& shell, const std::vector<CommandWords>& commands)
{
    if (shell == "bash")
        return bashScript(commands);
    if (shell == "zsh")
        return "autoload -U +X bashcompinit && bashcompinit\n" + bashScript(commands) + zshEnding;
    if (shell == "fish")
        return fishScript(commands);
    throw UsageError("There is no completion for '{}'. The shells are: bash, zsh, fish.", shell);
}

} // namespace halocline
