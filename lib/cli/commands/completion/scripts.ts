/** Each script asks `libra completion --words` for the candidates, so it never goes out of date. */
export const SCRIPTS: ReadonlyMap<string, string> = new Map([
  [
    'bash',
    `_libra() {
  local IFS=$'\\n'
  COMPREPLY=($(libra completion --words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _libra libra`,
  ],
  [
    'zsh',
    `#compdef libra
_libra() {
  local -a found
  found=(\${(f)"$(libra completion --words -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _libra ]]; then _libra "$@"; else compdef _libra libra; fi`,
  ],
  [
    'fish',
    `function __libra_complete
    set -l current (commandline -ct)
    set -l found (libra completion --words -- (commandline -opc)[2..] "$current" 2>/dev/null)
    if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c libra -f -a '(__libra_complete)'`,
  ],
]);
