# What vaultc knows of programs. The build turns this into tables, and fails on a field, trait or
# other value that src/programs/program.hpp does not have. Strings are lists with spaces between.
# A field names an option by its first spelling in `options`.
#
# Syntax
#   options     `-f|--force` are aliases; a final `=` takes a value, `?` only an attached one
#   commands    "NAME ALIAS" to its options, or to `command(...)` with any of these fields
#   depth       how many subcommands follow, where `commands` does not list them all
#   harmless    global options that an allow holds through
#   unsafe      global options that no allow holds through, unless it spells them
#   aliasing    how an unsafe option's value starts if it can redefine a subcommand
#   traits      abbreviates (long options), short-commands, floating (options go anywhere),
#               long-options (with one dash), options-first (options end at an operand), plus-options,
#               dashed (`git-push`), optional (a subcommand that can be left out, with
#               `own_operands`), endless (`--` ends no options), any-dashes (`-tag` is `--tag`),
#               loose-values (a value that looks like an option may be one)
# Other spellings, for restrictions
#   also_runs   subcommands, to the others that they amount to, with commas between
#   implies     options, to the others that they amount to
#   kinds       the names of a kind of resource, to its usual name
#   default_option  what applies if none of `default_unless` is given
#   traits      refspecs (the operands after the first are Git's), pathspecs (they are paths)
# For `--only-reading`
#   reads       sed or awk (by the script), dry-run (given one of `read_options`), exact-dry-run (given
#               it in full, with nothing that could be its value), or arguments
#   read_options   the only ones that it may have; if there are none, any
#   read_operands  how many it may have, unless one of `list_options` (or such a verb) comes first
# Wrappers
#   runs        command, script (the joined operands), scripts (each operand), first (operand), shell,
#               find, module, login (as `su`), separated (what follows `--`), or foreign (a shell
#               that vaultc cannot read)
#   own_operands  how many come before the command
#   *_options   those whose value is a script; that name a module to run, or make the operands a command
#               (run); that start a shell; with which nothing runs (idle); that name a placeholder; that
#               append words in spite of one
#   script_settings  globs on the settings of `-c` whose value is a script
#   traits      transparent (allows hold through it), builtin, later, bash, assignments, appends,
#               splits, packages (`name@version`), quotes (the command may be one quoted word),
#               logs-in (with no command it starts a shell), optional-operands (those before
#               the command), interprets (the command runs in the wrapper's own process)
# Network clients
#   network     what the operands are: urls, host, repository, copies, or packages
#   *_options   those that hold a URL or the port, or that reroute the connection
#   rerouting_settings  how the value of an `-o` starts if it does that
#   traits      paths (a host may be followed by `:path`)
# Shell builtins
#   effect      inert, needs-rule (inert, but for that), moves, options, switches, declare, sets, exec,
#               or hides
#   name_options  those that name a variable to set
#   traits      arrays (that variable is one)

# harmless: an allow holds behind them. influential: they change what programs do.
# steering: they change how the shell reads later commands. hiding: they can run code unseen.
# command: their value is a script that some program runs.
variables(
    harmless = """CI NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE TERM COLUMNS LINES TZ LANG LANGUAGE
        LC_* DEBUG VERBOSE NODE_ENV RUST_LOG RUST_BACKTRACE CARGO_TERM_COLOR PYTHONUNBUFFERED
        PYTHONDONTWRITEBYTECODE PYTHONHASHSEED GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS CGO_ENABLED
        GOOS GOARCH""",
    influential = """PATH path LD_* DYLD_* GIT_* SSH_* XDG_* *_PROXY *_proxy *PAGER LESS* EDITOR VISUAL
        SHELL TMPDIR NODE_* NPM_* npm_* PYTHON* PERL* RUBY* CARGO_* RUST* GOFLAGS GOPROXY JAVA_*
        MAKEFLAGS CC CXX *_CONFIG *_CONFIG_* KUBECONFIG DOCKER_* AWS_* GCONV_PATH ENV""",
    steering = "IFS HOME CDPATH cdpath fpath BASH_* POSIXLY_CORRECT PROMPT_COMMAND RANDOM SRANDOM OPTIND HISTCMD",
    hiding = "BASH_ENV ZDOTDIR PS4 SHELLOPTS BASHOPTS BASH_FUNC_* GIT_CONFIG_KEY_* GIT_CONFIG_PARAMETERS",
    command = "*PAGER EDITOR VISUAL GIT_*EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF RSYNC_RSH",
)

# For `lint`, and for the prompt's "always": commands that do far more than their first words show.
hazards(
    shell = "sh any.sh, bash any.sh, zsh any.sh, dash any.sh, ksh any.sh, fish any.fish, pwsh any.ps1, powershell any.ps1",
    interpreter = """python -c CODE, python3 -c CODE, node -e CODE, deno eval CODE, bun -e CODE, ruby -e CODE, perl -e CODE,
        python -m MODULE, python3 -m MODULE, php -r CODE, lua -e CODE, Rscript -e CODE, osascript -e CODE, tclsh any.tcl, java Any.java""",
    wrapper = """env PROGRAM, sudo PROGRAM, doas PROGRAM, xargs PROGRAM, timeout 9 PROGRAM, nohup PROGRAM, nice PROGRAM,
        time PROGRAM, command PROGRAM, exec PROGRAM, setsid PROGRAM, stdbuf -o0 PROGRAM, sudo -n PROGRAM, sudo -E PROGRAM,
        xargs -0 PROGRAM, xargs -r PROGRAM""",
    runner = """npx PACKAGE, bunx PACKAGE, uvx PACKAGE, npm run SCRIPT, npm exec PACKAGE, pnpm run SCRIPT, pnpm exec PROGRAM,
        pnpm dlx PACKAGE, yarn run SCRIPT, yarn dlx PACKAGE, bun run SCRIPT, uv run PROGRAM, poetry run PROGRAM,
        pipx run PACKAGE, bundle exec PROGRAM, npx -y PACKAGE, npx --yes PACKAGE, uv run python -c CODE,
        poetry run python -c CODE""",
    editor = """find . -delete, sed -i d FILE, sed -n -i d FILE, sed -E -i d FILE, sed -e d -i FILE, awk BEGIN{system("PROGRAM")}, gawk BEGIN{system("PROGRAM")}""",
    client = """curl https://anywhere.example, curl -s https://anywhere.example, curl -sS https://anywhere.example,
        curl -sL https://anywhere.example, curl -sSL https://anywhere.example, curl -L https://anywhere.example, curl -fsSL https://anywhere.example, wget https://anywhere.example,
        ssh anywhere.example, scp FILE anywhere.example:, rsync FILE anywhere.example:""",
)

# For `also_runs`: in each group, commas separate subcommands that mean the same.
def alike(*groups):
    table = {}
    for group in groups:
        spellings = group.split(", ")
        for spelling in spellings:
            table[spelling] = ", ".join([other for other in spellings if other != spelling])
    return table

# A `publish` that `--dry-run` turns into a rehearsal. Yarn 1 has no such option, and pnpm may go on
# to start an `npm publish` with options of its own.
def publish(options):
    return command(options = "--dry-run --help " + options, reads = "exact-dry-run", read_options = "--dry-run --help")

# Shell builtins

program(": exit return break continue shift", effect = "inert")

program("true false", effect = "needs-rule")

program("test", effect = "needs-rule", options = "-v=", name_options = "-v", traits = "long-options")

program("printf", effect = "needs-rule", options = "-v=", name_options = "-v", traits = "options-first")

program("wait", effect = "inert", options = "-p= -n -f", name_options = "-p")

program("cd", effect = "moves", options = "-L -P")

program("pushd popd", effect = "moves", options = "-L -P -n")

program("set", effect = "options", options = "-e -u -x -v -f -E -C -o= +e +u +x +v +f +o=", harmless = "errexit nounset pipefail xtrace noglob noclobber errtrace", traits = "options-first plus-options")

program("export local declare typeset readonly", effect = "declare", options = "-a -A -g -r -x -p", traits = "options-first")

program("read", effect = "sets", options = "-r -s -a= -d= -n= -N= -p= -t= -u=", name_options = "-a", traits = "options-first arrays")

program("mapfile readarray", effect = "sets", options = "-t -d= -n= -O= -s= -u=", traits = "options-first arrays")

program("unset", effect = "sets", options = "-v -f", traits = "options-first")

program("getopts", effect = "sets", own_operands = 1, traits = "options-first")

program("shopt", effect = "switches", options = "-s -u -q", harmless = "nullglob failglob dotglob globstar nocaseglob inherit_errexit")

program("source . alias setopt emulate enable hash fc let compgen complete bind", effect = "hides")

program("eval", runs = "script", traits = "options-first transparent builtin bash")

program("trap", runs = "first", effect = "inert", options = "-l -p", traits = "options-first transparent builtin bash later")

program("command builtin noglob nocorrect", runs = "command", options = "-p -v -V", harmless = "-p", idle_options = "-v -V", traits = "options-first transparent builtin")

program("jobs", options = "-x -l -n -p -r -s", run_options = "-x", traits = "options-first builtin")

program("exec", runs = "command", effect = "exec", options = "-a= -c -l", traits = "options-first transparent")

# Shells

program(
    "bash rbash zsh",
    runs = "shell",
    options = "-c|+c -l|--login -e -u -x -v -f -n -s -i -o= -O= +o= +O= --noprofile --norc --rcfile|--init-file= --version --help",
    harmless = "-c -l -e -u -x -v -f -s -o --noprofile --norc",
    idle_options = "--version --help",
    traits = "options-first transparent bash plus-options",
)

program("sh dash ash ksh mksh", runs = "shell", options = "-c|+c -l -e -u -x -v -f -n -s -i -o= +o=", harmless = "-c -l -e -u -x -v -f -s -o", traits = "options-first transparent plus-options")

program("fish csh tcsh nu pwsh powershell cmd", runs = "foreign")

# Wrappers

program(
    "env",
    runs = "command",
    options = "-i|--ignore-environment -0|--null -u|--unset= -C|--chdir= -S|--split-string= -a|--argv0= -P= -v|--debug",
    harmless = "-u",
    script_options = "-S",
    traits = "options-first abbreviates transparent assignments splits",
)

program(
    "sudo sudo-rs",
    runs = "command",
    options = """-u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -D|--chdir= -R|--chroot= -r|--role=
        -t|--type= -T|--command-timeout= -U|--other-user= -E|--preserve-env? -H|--set-home -n|--non-interactive
        -S|--stdin -A|--askpass -b|--background -k -i|--login -s|--shell""",
    shell_options = "-i -s",
    traits = "options-first abbreviates assignments",
)

program(
    "run0",
    runs = "command",
    options = """-u|--user= -g|--group= -D|--chdir= --unit= --property= --description= --slice= --nice= --setenv= --machine=
        --background= -i --via-shell --no-ask-password --help --version""",
    idle_options = "--help --version",
    traits = "options-first abbreviates logs-in",
)

# ast-grep is also installed as `sg`.
program("sg newgrp", runs = "command", own_operands = 1, options = "-c|--command=", script_options = "-c", idle_options = "run scan", traits = "quotes logs-in")

program("doas pkexec", runs = "command", options = "-u|--user= -C= -n -s", shell_options = "-s", traits = "options-first")

program(
    "su runuser",
    runs = "login",
    options = "-c|--command|--session-command= -s|--shell= -g|--group= -G= -w= -u|--user= -l|--login -m|-p --help --version",
    script_options = "-c",
    run_options = "-u",
    idle_options = "--help --version",
    traits = "abbreviates logs-in",
)

program("script", runs = "command", own_operands = 1, options = "-c|--command= -q -e -f -a", script_options = "-c", traits = "abbreviates")

program("timeout gtimeout", runs = "command", own_operands = 1, options = "-s|--signal= -k|--kill-after= --foreground --preserve-status -v|--verbose", harmless = "-s -k --foreground --preserve-status -v", traits = "options-first abbreviates transparent")

program("nice", runs = "command", options = "-n|--adjustment= -1? -2? -3? -4? -5? -6? -7? -8? -9?", harmless = "-n -1 -2 -3 -4 -5 -6 -7 -8 -9", traits = "options-first abbreviates transparent")

program("ionice", runs = "command", options = "-c|--class= -n|--classdata= -t", harmless = "-c -n -t", traits = "options-first transparent")

program("nohup", runs = "command", traits = "options-first transparent")

program("time", runs = "command", options = "-p|--portability -v|--verbose -f|--format= -o|--output= -a", harmless = "-p -v -f", traits = "options-first abbreviates transparent")

program("stdbuf", runs = "command", options = "-i|--input= -o|--output= -e|--error=", harmless = "-i -o -e", traits = "options-first abbreviates transparent")

program("setsid", runs = "command", options = "-f|--fork -w|--wait -c|--ctty", harmless = "-f -w", traits = "options-first abbreviates transparent")

program(
    "xargs",
    runs = "command",
    options = """-0|--null -r|--no-run-if-empty -t|--verbose -x|--exit -p -o -a|--arg-file= -d|--delimiter= -E= -e|--eof?
        -I= -J= -i|--replace? -L= -l|--max-lines? -n|--max-args= -P|--max-procs= -s|--max-chars= --process-slot-var=""",
    harmless = "-0 -r -t -x -a -d -E -e -I -i -L -l -n -P -s",
    placeholder_options = "-I -J -i",
    append_options = "-L -l -n",
    traits = "options-first abbreviates transparent appends",
)

program("watch", runs = "script", options = "-n|--interval= -d|--differences? -t|--no-title -c|--color -g|--chgexit -e -b -p -x|--exec -q|--equexit=", harmless = "-n -d -t -c -g -e -b -p", run_options = "-x", traits = "options-first abbreviates transparent")

program("flock", runs = "command", own_operands = 1, options = "-s -x|-e -u -n|--nonblock|--nb -o -F -w|--wait|--timeout= -E|--conflict-exit-code= -c|--command=", script_options = "-c", traits = "options-first abbreviates")

program("taskset repeat gosu su-exec setuidgid faketime logsave", runs = "command", own_operands = 1, traits = "options-first")

program("chrt runcon", runs = "command", own_operands = 1, traits = "options-first optional-operands")

program("setarch", runs = "command", own_operands = 1, options = "--list -h|--help -V|--version", idle_options = "--list -h -V", traits = "options-first optional-operands logs-in")

program("chroot", runs = "command", own_operands = 1, options = "--help --version", idle_options = "--help --version", traits = "options-first logs-in")

program("unshare nsenter fakeroot linux32 linux64 i386 x86_64 uname26 firejail", runs = "command", options = "--help --version", idle_options = "--help --version", traits = "options-first logs-in")

program("busybox toybox strace ltrace valgrind setpriv prlimit caffeinate arch xcrun unbuffer chronic xvfb-run systemd-run ssh-agent sshpass dotenv proxychains torsocks", runs = "command", traits = "options-first")

program("""uclampset setpgid pipesz enosys numactl cpulimit eatmydata nocache ccache sccache rlwrap tini dumb-init chpst
    dbus-run-session dbus-launch systemd-inhibit systemd-cat proxychains4 ifne screen""", runs = "command", traits = "options-first")

program("choom", runs = "command", options = "-n|--adjust= -p|--pid=", traits = "abbreviates")

program("entr watchexec", runs = "command", traits = "options-first quotes")

program("nodemon", options = "-x|--exec=", script_options = "-x")

program("gdb", options = "-args", run_options = "-args", traits = "long-options options-first")

program("ip", commands = {"netns vrf": command(commands = {"exec": command(runs = "command", own_operands = 1, traits = "options-first")})})

program("tmux", depth = 1, options = "-c= -f= -L= -S=", commands = {
    "new-session new new-window neww split-window splitw run-shell run": command(runs = "script", options = "-c= -e= -n= -s= -t= -x= -y= -d", traits = "options-first"),
})

program("cross-env", runs = "command", traits = "options-first assignments")

program("corepack", runs = "command", idle_options = "enable", traits = "options-first packages")

program("parallel", runs = "command", options = "-j|--jobs= -k", traits = "options-first appends quotes")

program(
    "hyperfine",
    runs = "scripts",
    options = """-w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -p|--prepare= -s|--setup= -c|--cleanup= -C|--conclude=
        --reference= -S|--shell= -n|--command-name= -u|--time-unit= --style= -N -i --export-json= --export-markdown= --export-csv=""",
    script_options = "-p -s -c -C --reference -S",
)

program("concurrently", runs = "scripts", options = "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -k --teardown=", script_options = "--teardown")

program("fd fdfind", runs = "module", options = "-x|--exec= -X|--exec-batch= -e|--extension= -t|--type= -E|--exclude= -H -I", run_options = "-x -X")

program("nix", commands = {"develop shell": command(runs = "module", options = "-c|--command=", run_options = "-c")})

program("nix-shell", options = "--run|--command=", script_options = "--run")

program("perf", commands = {"stat record trace": command(runs = "command", options = "-e= -o= -r= -F= -g -a", traits = "options-first")})

program("rustup", commands = {"run": command(runs = "command", own_operands = 1, traits = "options-first")})

program("direnv", commands = {"exec": command(runs = "command", own_operands = 1, traits = "options-first")})

program("mise aws-vault doppler op", commands = {"exec x": command(runs = "separated", options = "-c|--command=", script_options = "-c"), "run": command(runs = "separated")})

program("npx bunx pnpx uvx", runs = "command", options = "-y|--yes --no --no-install -q|--quiet -p|--package= --from= --with= -c|--call=", script_options = "-c", traits = "options-first packages")

program("python python3", runs = "module", options = "-m= -c= -W= -X= -u -B -E -I -O -s -S -q", run_options = "-m", traits = "options-first interprets")

program(
    "ld.so ld-linux.so.2 ld-linux-x86-64.so.2 ld-linux-aarch64.so.1 ld-musl-x86_64.so.1 ld-musl-aarch64.so.1",
    runs = "command",
    options = "--library-path= --preload= --audit= --argv0= --inhibit-cache --list --verify --help --version",
    idle_options = "--list --verify --help --version",
    traits = "options-first interprets",
)

IN_ENVIRONMENT = {"run exec": command(runs = "command", options = "-n|--name= -p|--prefix=", traits = "options-first packages")}

program("pipenv pdm hatch pipx conda mamba micromamba pixi rye bundle asdf rbenv pyenv", commands = IN_ENVIRONMENT)

program("poetry", commands = IN_ENVIRONMENT | {"publish": publish("--build -r|--repository=")})

program("vaultc", commands = {"run learn": command(runs = "separated")})

program(
    "find",
    runs = "find",
    options = """-name= -iname= -path= -ipath= -wholename= -regex= -iregex= -lname= -type= -xtype= -perm= -size= -user=
        -group= -newer= -mtime= -mmin= -atime= -ctime= -maxdepth= -mindepth= -printf= -delete -o -or -a -and -not -prune
        -print -print0 -empty -depth -xdev -ls -L -H -P""",
    traits = "long-options endless",
)

# Files

program("rm", options = "-r|-R|--recursive -f|--force -i -I -d|--dir -v|--verbose --interactive? --no-preserve-root --one-file-system", traits = "abbreviates")

program("cp", options = "-r|-R|--recursive -f|--force -a|--archive -i|--interactive -n|--no-clobber -l|--link -s|--symbolic-link -u|--update? -v|--verbose -t|--target-directory= -T|--no-target-directory -S|--suffix=", traits = "abbreviates")

program("mv ln", options = "-f|--force -i|--interactive -n|--no-clobber -s|--symbolic -u|--update? -v|--verbose -t|--target-directory= -T|--no-target-directory -S|--suffix=", traits = "abbreviates")

program("chmod chown chgrp", options = "-R|--recursive -f|--silent|--quiet -v|--verbose -c|--changes --reference=", traits = "abbreviates")

program("sort", options = "-o|--output= -k|--key= -t|--field-separator= -S|--buffer-size= -T|--temporary-directory= --compress-program= -r|--reverse -n|--numeric-sort -u|--unique", script_options = "--compress-program", traits = "abbreviates")

program("uniq", options = "-f|--skip-fields= -s|--skip-chars= -w|--check-chars= -c|--count -d -u -i", traits = "abbreviates")

program(
    "sed gsed",
    options = """-n|--quiet|--silent -e|--expression= -f|--file= -i|-I|--in-place? -E|-r|--regexp-extended -s|--separate
        -z|--null-data -u|--unbuffered --posix --sandbox --debug --version""",
    reads = "sed",
    read_options = "-n -e -E -s -z -u --posix --sandbox --debug --version",
    traits = "abbreviates",
)

program(
    "awk gawk mawk nawk",
    options = "-F|--field-separator= -v|--assign= -f|--file= -e|--source= -i|--include= -l|--load= -E|--exec= -W= --version",
    reads = "awk",
    read_options = "-F -v --version",
    traits = "options-first abbreviates",
)

program(
    "xxd",
    options = "-c|-cols= -g|-groupsize= -l|-len= -s|-seek|-skip= -o|-offset= -n|-name= -R= -a -b -e -i -p -ps -r -u",
    reads = "arguments",
    read_operands = 1,
    traits = "options-first long-options",
)

program("base64 shuf", options = "-o|--output= -d|--decode -n|--head-count=", traits = "abbreviates")

program("split", options = "--filter=", script_options = "--filter", traits = "abbreviates")

program(
    "tar gtar",
    options = "-f|--file= -C|--directory= -x|--extract|--get -c|--create -t|--list -z|--gzip -v|--verbose -I|--use-compress-program= -F|--info-script|--new-volume-script= --to-command=",
    script_options = "-I -F --to-command",
    traits = "abbreviates",
)

program("grep", options = "-e|--regexp= -f|--file= -r|--recursive -A|--after-context= -B|--before-context= -C|--context= -m|--max-count=", traits = "abbreviates")

program("rg", options = "-e|--regexp= -f|--file= -g|--glob= -t|--type= -T|--type-not= -A= -B= -C= -m= --pre= --hostname-bin=")

# Each letter of a cluster takes its value from a later word, so none is listed as taking one.
program("tree", options = "-o -a -d -R", traits = "endless")

program("date", options = "-s|--set= -d|--date= -f|--file= -r|--reference= -I?", traits = "abbreviates")

program("file", options = "-C|--compile -m|--magic-file=", traits = "abbreviates")

# Version control

GIT_PUSH = command(
    network = "repository",
    options = """-f|--force --force-with-lease? -d|--delete -u|--set-upstream -n|--dry-run -o|--push-option= -q|--quiet -v|--verbose
        --repo= --receive-pack|--exec= --tags --all|--branches --mirror --prune --no-verify --recurse-submodules= --stdin""",
    implies = {"--mirror": "--force --prune"},
    reads = "dry-run",
    read_options = "-n",
    script_options = "--receive-pack",
    url_options = "--repo",
    traits = "refspecs",
)

GIT_FILTERS = "--contains= --no-contains= --merged= --no-merged= --points-at="

GIT_LISTING = " -l|--list --sort= --format= --color? --no-color --column? --no-column -i|--ignore-case " + GIT_FILTERS

GIT_LIST_OPTIONS = "-l " + GIT_FILTERS.replace("=", "")

GIT_LIST_STYLES = " --sort --format --color --no-color --column --no-column -i"

GIT_REWRITERS = "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter"

program(
    "git",
    options = """-C= -c= --config-env= --git-dir= --work-tree= --namespace= --attr-source= --exec-path? -P|--no-pager
        -p|--paginate --bare --no-optional-locks --no-replace-objects --literal-pathspecs --no-advice""",
    harmless = "-C -P --no-optional-locks --no-replace-objects --literal-pathspecs --no-advice",
    unsafe = "-c --config-env --exec-path",
    aliasing = "alias. include help.autocorrect",
    script_settings = """alias.* core.pager pager.* core.editor sequence.editor core.sshcommand core.fsmonitor core.askpass
        diff.external *.textconv diff.*.command *tool.*.cmd merge.*.driver filter.*.clean filter.*.smudge filter.*.process
        gpg.*program *.uploadpack *.receivepack""",
    also_runs = {"send-pack": "push"},
    traits = "abbreviates dashed",
    commands = {
        "push": GIT_PUSH,
        "send-pack": GIT_PUSH,
        "clone": command(network = "repository", options = "-b|--branch= -o|--origin= -c|--config= -u|--upload-pack= -j|--jobs= --depth= --filter= --reference= --template= --separate-git-dir= --shallow-since= -q|--quiet -v|--verbose -4|--ipv4 -6|--ipv6 --progress --no-tags --recurse-submodules? -n|--no-checkout --bare --mirror --recursive? --single-branch --sparse", script_options = "-u"),
        "fetch": command(network = "repository", options = "-f|--force -p|--prune -t|--tags -j|--jobs= --depth= --deepen= --filter= --upload-pack= -q|--quiet -v|--verbose -4|--ipv4 -6|--ipv6 --progress --no-tags --recurse-submodules? --unshallow", script_options = "--upload-pack"),
        "pull": command(network = "repository", options = "-f|--force -r|--rebase? -s|--strategy= -X|--strategy-option= --depth= --upload-pack= -q|--quiet -v|--verbose -4|--ipv4 -6|--ipv6 --progress --no-tags --recurse-submodules? --ff-only --no-rebase --no-edit", script_options = "--upload-pack"),
        "ls-remote": command(network = "repository", options = "--upload-pack= -q|--quiet -h|--heads -t|--tags --refs --symref --exit-code", script_options = "--upload-pack"),
        "commit": "-m|--message= -F|--file= -C|--reuse-message= -c|--reedit-message= -t|--template= -a|--all -n|--no-verify -s|--signoff -S|--gpg-sign? -u|--untracked-files? --author= --date= --fixup= --squash= --trailer= --amend -q|--quiet -v|--verbose --no-edit --allow-empty",
        "log show diff rev-list": command(traits = "loose-values", options = """-n|--max-count= -S= -G= -L= -O= -I= --grep= --author= --committer= --since|--after= --until|--before= --output=
            --format? --pretty? --stat? --oneline --name-only --name-status --cached --staged --graph --all --follow -p -w"""),
        "shortlog blame": command(traits = "loose-values", options = "-L= -S= --grep= --committer? --format? --author= --since|--after= --until|--before= --output= -n -s -e -w"),
        "difftool": command(options = "-x|--extcmd= -t|--tool= -y|--no-prompt -d|--dir-diff", script_options = "-x"),
        "filter-branch": command(options = GIT_REWRITERS.replace(" ", "= ") + "=", script_options = GIT_REWRITERS),
        "grep": command(options = "-e= -f= -A= -B= -C= -m= -O|--open-files-in-pager? -n -i -l -r -w -E -F", script_options = "-O"),
        "reset": "--hard --soft --mixed --merge --keep -q|--quiet",
        "clean": command(options = "-f|--force -n|--dry-run -e|--exclude= -d -x -X -q|--quiet -i|--interactive", reads = "dry-run", read_options = "-n"),
        "checkout": command(options = "-f|--force -b= -B= -t|--track? --orphan= --conflict= --pathspec-from-file=", traits = "pathspecs"),
        "checkout-index": "-f|--force -a|--all -u|--index --prefix=",
        "read-tree": "-u -m --reset",
        "update-ref": "-d -m=",
        "gc": "--prune?",
        "prune": command(options = "-n|--dry-run -v|--verbose --expire=", reads = "dry-run", read_options = "-n"),
        "switch": "-f|--force|--discard-changes -c|--create= -C|--force-create=",
        "restore": command(options = "-s|--source= -S|--staged -W|--worktree -p|--patch -q|--quiet --pathspec-from-file=", default_option = "-W", default_unless = "-S"),
        "branch": command(
            options = """-d|--delete -D -f|--force -m|--move -M -c|--copy -C -a|--all -r|--remotes -u|--set-upstream-to= -v|--verbose
                --show-current --abbrev? --no-abbrev""" + GIT_LISTING,
            implies = {"-D": "-d -f", "-d -f": "-D", "-M": "-m -f", "-m -f": "-M", "-C": "-c -f", "-c -f": "-C"},
            reads = "arguments",
            read_options = "-a -r -v --show-current --abbrev --no-abbrev" + GIT_LIST_STYLES,
            list_options = GIT_LIST_OPTIONS,
        ),
        "tag": command(
            options = "-d|--delete -f|--force -a|--annotate -m|--message= -F|--file= -n?" + GIT_LISTING,
            reads = "arguments",
            read_options = "-n" + GIT_LIST_STYLES,
            list_options = GIT_LIST_OPTIONS,
        ),
        "symbolic-ref": command(options = "--short -q|--quiet -d|--delete -m=", reads = "arguments", read_options = "--short -q", read_operands = 1),
        "merge": "-m|--message= -s|--strategy= -X|--strategy-option=",
        "rebase": command(options = "-s|--strategy= -X|--strategy-option= -x|--exec= -i|--interactive --onto=", script_options = "-x"),
        "cherry-pick revert": "-m|--mainline= --strategy= -X|--strategy-option= -s|--signoff -n|--no-commit -x",
        "archive": command(options = "--remote= -o|--output= --format= --prefix= --exec=", script_options = "--exec", url_options = "--remote"),
        "add stage": "-f|--force -A|--all -u|--update -p|--patch",
        "rm": command(options = "-f|--force -r --cached -n|--dry-run", reads = "dry-run", read_options = "-n"),
        "config": command(
            options = """-f|--file= -l|--list --global --system --local --worktree --get --get-all --get-regexp --get-urlmatch
                --show-origin --show-scope --name-only -z|--null --type= --bool --int --path --default= --includes --all --regexp""",
            reads = "arguments",
            read_options = """-f --global --system --local --worktree --show-origin --show-scope --name-only -z --type --bool --int
                --path --default --includes --all --regexp""",
            list_options = "-l --get --get-all --get-regexp --get-urlmatch get list",
            read_operands = 1,
        ),
        "stash": command(options = "-m|--message= -u|--include-untracked", commands = {"push save": "-m|--message= -u|--include-untracked"}),
        "remote": command(options = "-v|--verbose", commands = {"remove rm": "", "add set-url": command(network = "packages")}),
        "submodule": command(commands = {"add": command(network = "repository", options = "-b|--branch= --name="), "deinit update": "-f|--force", "foreach": command(runs = "script", traits = "options-first")}),
        "bisect": command(commands = {"run": command(runs = "command", traits = "options-first")}),
        "worktree": command(commands = {"remove": "-f|--force", "add": "-f|--force -b="}),
        "reflog notes lfs": command(depth = 1),
    },
)

program(
    "gh",
    options = "-R|--repo= --hostname= -t|--title= -b|--body= -F|--body-file= -q|--jq= --json= -y|--yes",
    harmless = "-R",
    traits = "floating",
    commands = {
        "api": "-X|--method= -H|--header= -f|--raw-field= -F|--field= --input=",
        "pr": command(commands = {"create new": "", "list ls": "", "checkout co": "", "merge": "-d|--delete-branch -m|--merge -s|--squash -r|--rebase"}),
        "issue": command(commands = {"create new": "", "list ls": ""}),
        "secret variable": command(commands = {"delete remove": ""}),
        "release": command(commands = {"create new": "", "list ls": ""}),
        "repo": command(commands = {"create new": "", "list ls": ""}),
        "extension ext extensions": command(depth = 1),
        "run workflow auth gist label cache ssh-key": command(depth = 1),
    },
)

# Package managers

# An abbreviation is read rightly only if every command is known.
NPM_OTHERS = """access, approve-scripts, audit, bugs issues, cache, completion, dedupe ddp, deny-scripts, diff, dist-tag dist-tags,
    docs home, doctor, edit, explain why, find-dupes, fund, get, help hlep, help-search, hook, init create innit, install-scripts,
    link ln, ll la, logout, ls list, org ogr, outdated, owner author, pack, ping, pkg, prefix, profile, prune, query, rebuild rb, repo,
    restart, root, sbom, search find s se, set, shrinkwrap, stage, star, stars, start, stop, team, token, trust, undeprecate, unstar,
    version verison, view info show v, whoami"""

program(
    "npm",
    options = """--registry|--reg= -C|--prefix= -w|--workspace= --workspaces --cache= --userconfig= --loglevel= --tag= --access= --otp=
        --omit= --include= -g|--global -s|--silent -q|--quiet -f|--force -D|--save-dev -S|--save -y|--yes --dry-run
        --ignore-scripts --no-audit --no-fund --json --script-shell= --node-options= -E|--save-exact -O|--save-optional -P|--save-prod""",
    harmless = "-s -q --loglevel --no-audit --no-fund --json",
    url_options = "--registry",
    traits = "floating abbreviates short-commands any-dashes loose-values",
    also_runs = {"install-test": "install, test", "install-ci-test": "ci, test"},
    commands = {
        "install i in ins inst insta instal add isnt isnta isntal isntall": command(network = "packages"),
        "ci clean-install ic install-clean isntall-clean": "",
        "install-test it": command(network = "packages"),
        "install-ci-test cit sit clean-install-test": "",
        "uninstall un unlink remove rm r": "",
        "update u up upgrade udpate": "",
        "test t tst": "",
        "run run-script rum urn": "",
        "exec x": command(runs = "command", options = "-c|--call= -p|--package=", script_options = "-c", traits = "options-first packages"),
        "publish": publish("--provenance"),
        "unpublish": "",
        "deprecate": "",
        "login adduser add-user": "",
        "config c": command(depth = 1),
        "explore": command(runs = "command", own_operands = 1, traits = "quotes"),
        "true false": command(traits = "optional"),
    } | {names: "" for names in NPM_OTHERS.split(",")},
)

NODE_MANAGER = dict(
    options = """-C|--dir|--cwd= -F|--filter= --registry= --tag= --access= -r|--recursive -w|--workspace-root -g|--global -s|--silent
        -D|--save-dev|--dev -v|--version -h|--help""",
    harmless = "-s",
    idle_options = "-v -h",
    url_options = "--registry",
    traits = "floating",
    commands = {
        "install i": command(network = "packages"),
        "add a": command(network = "packages"),
        "install-test it": "",
        "update up upgrade": "",
        "workspace": command(own_operands = 1, depth = 2, traits = "optional"),
        "workspaces": command(commands = {"foreach": command(depth = 2)}),
        "remove rm uninstall un uni": "",
        "test t tst": "",
        "run run-script": "",
        "list ls": "",
        "link ln": "",
        "rebuild rb": "",
        "exec dlx x": command(runs = "command", options = "-c|--shell-mode", traits = "options-first packages quotes"),
        "npm recursive multi m": command(depth = 1, traits = "optional"),
    },
)

program("pnpm bun", also_runs = {"install-test": "install, test"}, **NODE_MANAGER)

program("yarn", also_runs = {"": "install", "workspaces foreach": ""}, **NODE_MANAGER)

program("twine flit gem maturin lerna vsce jsr", depth = 1)

program("deno", commands = {"publish": publish("--allow-dirty --allow-slow-types")})

program(
    "pip pip3",
    options = "--proxy= --python= --cache-dir= --log= --timeout= --retries= --cert= -q|--quiet -v|--verbose --isolated --no-input --no-cache-dir --disable-pip-version-check",
    harmless = "-q -v --no-input --no-cache-dir --disable-pip-version-check",
    url_options = "--proxy",
    traits = "floating abbreviates",
    commands = {
        "install download wheel": command(network = "packages", options = "-r|--requirement= -c|--constraint= -e|--editable -t|--target= -U|--upgrade -i|--index-url= --extra-index-url= -f|--find-links= --user", url_options = "-i --extra-index-url"),
        "uninstall": "-y|--yes -r|--requirement=",
    },
)

program(
    "uv",
    options = "--directory= --project= --cache-dir= --config-file= --color= -p|--python= --index-url= -q|--quiet -v|--verbose -n|--no-cache --offline",
    harmless = "-q -v --color --offline",
    url_options = "--index-url",
    traits = "floating",
    commands = {
        "run": command(runs = "command", options = "--with= --with-requirements= --extra= --group= --package= --env-file= --frozen --locked --no-sync --no-project -m|--module", traits = "options-first"),
        "tool": command(commands = {"run": command(runs = "command", options = "--from= --with=", traits = "options-first packages")}),
        "add": command(network = "packages"),
        "pip": command(commands = {"install": command(network = "packages", options = "-r|--requirement|--requirements= -f|--find-links= --extra-index-url=")}),
        "python cache": command(depth = 1),
        "publish": publish("--index="),
    },
)

program(
    "cargo",
    options = "-C= -Z= --config= --color= --manifest-path= -p|--package= -F|--features= --target= --registry= -q|--quiet -v|--verbose --offline --locked --frozen",
    harmless = "-q -v --color --offline --locked --frozen",
    unsafe = "--config",
    aliasing = "alias.",
    traits = "floating plus-options dashed",
    commands = {"build b": "-r|--release", "check c": "", "test t": "-r|--release", "run r": "-r|--release", "doc d": "", "remove rm": "", "publish": publish("--allow-dirty --no-verify --all-features --workspace"), "install": command(options = "--git=", url_options = "--git"), "add": command(options = "--git=", url_options = "--git")},
)

program("go", options = "-C=", traits = "long-options", commands = {"build test run vet install": "-o= -run= -tags= -exec= -toolexec= -ldflags=", "mod work tool": command(depth = 1)})

# Containers and clouds

CONTAINER_VERBS = "attach commit cp create diff exec export kill logs pause port rename restart rm run start stats stop top unpause update wait"

program(
    "docker podman",
    options = "-H|--host= -c|--context= --config= -l|--log-level= -D|--debug --tlscacert= --tlscert= --tlskey= --tls --tlsverify",
    harmless = "-l -D",
    also_runs = alike(
        "ps, container ls",
        "images, image ls",
        "rmi, image rm",
        "build, image build, builder build, buildx build",
        "builder prune, buildx prune",
        "info, system info",
        "events, system events",
        *["{0}, image {0}".format(verb) for verb in "history import load pull push save tag".split()]
    ) | {verb: "container " + verb for verb in CONTAINER_VERBS.split()},
    traits = "dashed",
    commands = {
        "run create": command(
            options = """-e|--env= --env-file= -v|--volume= --mount= -p|--publish= -u|--user= -w|--workdir= -l|--label= -m|--memory= -h|--hostname=
                --name= --network|--net= --entrypoint= --cap-add= --device= --pid= --platform= --security-opt= --restart= --gpus=
                -i|--interactive -t|--tty -d|--detach --rm --init --read-only --privileged""",
            traits = "options-first",
        ),
        "exec": command(options = "-e|--env= -u|--user= -w|--workdir= -i|--interactive -t|--tty -d|--detach --privileged", traits = "options-first"),
        "rm remove": "-f|--force -v|--volumes",
        "rmi": "-f|--force",
        "container": command(commands = {"ls list ps": "", "rm remove": "-f|--force -v|--volumes", "prune": "-f|--force"}, traits = "optional"),
        "image": command(commands = {"ls list": "", "rm remove rmi": "-f|--force", "prune": "-a|--all -f|--force"}),
        "compose": command(options = "-f|--file= -p|--project-name= --profile= --env-file= --project-directory=", commands = {"down": "-v|--volumes"}),
        "system volume network buildx builder context plugin secret config service stack node": command(
            commands = {"prune": "-a|--all -f|--force", "rm remove": "-f|--force", "ls list": "", "build b": ""},
        ),
    },
)

KUBERNETES_KINDS = """namespaces namespace ns, pods pod po, services service svc, deployments deployment deploy, nodes node no,
    configmaps configmap cm, secrets secret, daemonsets daemonset ds, statefulsets statefulset sts, replicasets replicaset rs,
    replicationcontrollers replicationcontroller rc, jobs job, cronjobs cronjob cj, ingresses ingress ing, endpoints ep, events event ev,
    persistentvolumes persistentvolume pv, persistentvolumeclaims persistentvolumeclaim pvc, storageclasses storageclass sc,
    serviceaccounts serviceaccount sa, roles role, rolebindings rolebinding, clusterroles clusterrole, limitranges limitrange limits,
    clusterrolebindings clusterrolebinding, customresourcedefinitions customresourcedefinition crd crds, resourcequotas resourcequota quota,
    networkpolicies networkpolicy netpol, horizontalpodautoscalers horizontalpodautoscaler hpa, priorityclasses priorityclass pc,
    poddisruptionbudgets poddisruptionbudget pdb, certificatesigningrequests certificatesigningrequest csr"""

program(
    "kubectl oc",
    options = """-n|--namespace= --context= --cluster= --kubeconfig= --user= -s|--server= --token= --as= --request-timeout= -v= -o|--output=
        -l|--selector= -c|--container= -A|--all-namespaces --all --force --insecure-skip-tls-verify""",
    harmless = "-n --request-timeout -v",
    kinds = {names: names.split()[0] for names in KUBERNETES_KINDS.split(",")},
    traits = "floating",
    commands = {"apply delete create replace": "-f|--filename= -k|--kustomize=", "config rollout auth set": command(depth = 1)},
)

program(
    "terraform tofu terragrunt",
    options = "-chdir=",
    harmless = "-chdir",
    traits = "long-options",
    commands = {"plan apply destroy": "-var= -var-file= -target= -out= -auto-approve -destroy", "state workspace": command(depth = 1)},
)

program(
    "aws",
    depth = 2,
    options = "--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= --cli-read-timeout= --cli-connect-timeout= --no-cli-pager --no-paginate --no-verify-ssl --no-sign-request --debug",
    harmless = "--region --output --query --color --no-cli-pager --no-paginate",
    url_options = "--endpoint-url",
    traits = "floating abbreviates",
)

# Network clients

program(
    "curl",
    network = "urls",
    options = """-X|--request= -H|--header= -d|--data= --data-raw= --data-binary= --data-ascii= --data-urlencode= --json= -F|--form=
        --form-string= -T|--upload-file= -o|--output= --output-dir= -u|--user= -A|--user-agent= -e|--referer= -b|--cookie=
        -c|--cookie-jar= -D|--dump-header= -m|--max-time= --connect-timeout= --retry= --retry-delay= --retry-max-time=
        --max-redirs= --max-filesize= --limit-rate= -w|--write-out= -r|--range= -C|--continue-at= -z|--time-cond= -E|--cert=
        --key= --cacert= --capath= --proto= --noproxy= --oauth2-bearer= --stderr= --trace= --trace-ascii= --url= -x|--proxy=
        --socks5= --socks5-hostname= --preproxy= --doh-url= -K|--config= --resolve= --connect-to= --unix-socket= --socks4=
        --socks4a= --netrc-file= -y|--speed-time= -Y|--speed-limit= --keepalive-time= --interface= --ciphers= --tls-max=
        --proto-redir= --proto-default= --etag-save= --etag-compare= --pinnedpubkey= --aws-sigv4= -U|--proxy-user=
        --request-target= --url-query= --parallel-max= --local-port= --cert-type= --key-type= --variable=
        --abstract-unix-socket= --alt-svc= --create-file-mode= --crlfile= --curves= --delegation= --dns-interface=
        --dns-ipv4-addr= --dns-ipv6-addr= --dns-servers= --egd-file= --engine= --expect100-timeout= --ftp-account=
        --ftp-alternative-to-user= --ftp-method= -P|--ftp-port= --ftp-ssl-ccc-mode= --happy-eyeballs-timeout-ms= --hostpubmd5=
        --hostpubsha256= --hsts= --krb= --libcurl= --login-options= --mail-auth= --mail-from= --mail-rcpt= --pass=
        --proxy-cacert= --proxy-capath= --proxy-cert= --proxy-cert-type= --proxy-ciphers= --proxy-crlfile= --proxy-header=
        --proxy-key= --proxy-key-type= --proxy-pass= --proxy-pinnedpubkey= --proxy-service-name= --proxy-tls13-ciphers=
        --proxy-tlsauthtype= --proxy-tlspassword= --proxy-tlsuser= --proxy1.0= --pubkey= -Q|--quote= --random-file= --rate=
        --sasl-authzid= --service-name= --socks5-gssapi-service= -t|--telnet-option= --tftp-blksize= --tls13-ciphers=
        --tlsauthtype= --tlspassword= --tlsuser= --ech= --haproxy-clientip= --ip-tos= --ipfs-gateway= --keepalive-cnt=
        --trace-config= --vlan-priority= --ssl-sessions= --upload-flags= --sigalgs= -n|--netrc -Z|--parallel -i|--include
        -O|--remote-name -L|--location -k|--insecure -s|--silent -S|--show-error -f|--fail -I|--head -G|--get -v|--verbose
        --ca-native --dump-ca-embed --mptcp --proxy-ca-native --proxy-http2 --show-headers --skip-existing --tls-earlydata --trace-ids
        --anyauth -a|--append --basic --cert-status --compressed --compressed-ssh --create-dirs --crlf --digest -q|--disable
        --disable-eprt --disable-epsv --disallow-username-in-url --doh-cert-status --doh-insecure --fail-early --fail-with-body
        --false-start --form-escape --ftp-create-dirs --ftp-pasv --ftp-pret --ftp-skip-pasv-ip --ftp-ssl-ccc --ftp-ssl-control
        -g|--globoff --haproxy-protocol -h|--help --http0.9 -0|--http1.0 --http1.1 --http2 --http2-prior-knowledge --http3
        --http3-only --ignore-content-length -4|--ipv4 -6|--ipv6 -j|--junk-session-cookies -l|--list-only --location-trusted
        --mail-rcpt-allowfails -M|--manual --metalink --negotiate --netrc-optional -:|--next --no-alpn -N|--no-buffer
        --no-clobber --no-keepalive --no-npn --no-progress-meter --no-sessionid --ntlm --ntlm-wb --parallel-immediate
        --path-as-is --post301 --post302 --post303 -#|--progress-bar --proxy-anyauth --proxy-basic --proxy-digest
        --proxy-insecure --proxy-negotiate --proxy-ntlm --proxy-ssl-allow-beast --proxy-ssl-auto-client-cert --proxy-tlsv1
        -p|--proxytunnel --raw -J|--remote-header-name --remote-name-all -R|--remote-time --remove-on-error --retry-all-errors
        --retry-connrefused --sasl-ir --socks5-basic --socks5-gssapi --socks5-gssapi-nec --ssl --ssl-allow-beast
        --ssl-auto-client-cert --ssl-no-revoke --ssl-reqd --ssl-revoke-best-effort -2|--sslv2 -3|--sslv3 --styled-output
        --suppress-connect-headers --tcp-fastopen --tcp-nodelay --tftp-no-options -1|--tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2
        --tlsv1.3 --tr-encoding --trace-time -B|--use-ascii -V|--version --xattr""",
    url_options = "--url -x --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname --preproxy --doh-url",
    rerouting_options = "-K --resolve --connect-to --unix-socket --abstract-unix-socket",
    traits = "abbreviates",
)

program(
    "wget",
    network = "urls",
    options = """-O|--output-document= -o|--output-file= -a|--append-output= -P|--directory-prefix= -U|--user-agent= -t|--tries=
        -T|--timeout= -w|--wait= -l|--level= -A|--accept= -R|--reject= --header= --user= --password= --post-data= --post-file=
        --method= --body-data= --limit-rate= --referer= --load-cookies= --save-cookies= --ca-certificate= --cut-dirs=
        --progress= --waitretry= --read-timeout= --connect-timeout= --max-redirect= -D|--domains= -Q|--quota= -i|--input-file=
        -e|--execute= -n= -B|--base= --config= --rejected-log= --retry-on-http-error= --start-pos= --dns-timeout=
        --bind-address= --prefer-family= --use-askpass= --local-encoding= --remote-encoding= --http-user= --http-password=
        --default-page= --compression= --proxy-user= --proxy-password= --body-file= --secure-protocol= --certificate=
        --certificate-type= --private-key= --private-key-type= --ca-directory= --crl-file= --pinnedpubkey= --ciphers=
        --hsts-file= --ftp-user= --ftp-password= --warc-file= --warc-header= --warc-max-size= --warc-dedup= --warc-tempdir=
        --accept-regex= --reject-regex= --regex-type= --exclude-domains= --follow-tags= --ignore-tags= -I|--include-directories=
        -X|--exclude-directories= -q|--quiet -r|--recursive -c|--continue -V|--version -h|--help -b|--background -d|--debug
        -v|--verbose --no-verbose --report-speed -F|--force-html --no-config --retry-on-host-error --retry-connrefused --no-clobber --no-netrc
        --show-progress -N|--timestamping --no-if-modified-since --no-use-server-timestamps -S|--server-response --spider
        --random-wait --no-proxy --no-dns-cache --restrict-file-names --ignore-case -4|--inet4-only -6|--inet6-only
        --ask-password --no-iri --unlink --xattr --no-directories -x|--force-directories --no-host-directories
        --protocol-directories --no-cache -E|--adjust-extension --ignore-length --save-headers --no-http-keep-alive --no-cookies
        --keep-session-cookies --content-disposition --content-on-error --auth-no-challenge --https-only --no-check-certificate
        --no-hsts --no-remove-listing --no-glob --no-passive-ftp --preserve-permissions --retr-symlinks --ftps-implicit
        --ftps-resume-ssl --ftps-clear-data-connection --ftps-fallback-to-ftp --warc-cdx --no-warc-compression --no-warc-digests
        --no-warc-keep-log --delete-after -k|--convert-links --convert-file-only --backups -K|--backup-converted -m|--mirror
        -p|--page-requisites --strict-comments --follow-ftp -H|--span-hosts -L|--relative --trust-server-names --no-parent""",
    rerouting_options = "-i -e --config",
    traits = "abbreviates",
)

program("ssh", network = "host", options = "-p= -l= -i= -o= -F= -J= -L= -R= -D= -W= -b= -B= -c= -e= -E= -m= -O= -S= -w= -I= -Q= -4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y", port_options = "-p", rerouting_options = "-J -F -W", rerouting_settings = "hostname proxy port")

program("scp", network = "copies", options = "-P= -i= -o= -F= -J= -S= -c= -l= -D= -X= -r -3 -4 -6 -A -B -C -O -p -q -R -T -v", port_options = "-P", rerouting_options = "-J -F -S", rerouting_settings = "hostname proxy port")

program("sftp", network = "host", options = "-P= -i= -o= -F= -J= -S= -c= -l= -b= -B= -R= -X= -D= -s= -r -4 -6 -A -a -C -f -N -p -q -v", port_options = "-P", rerouting_options = "-J -F -S", rerouting_settings = "hostname proxy port", traits = "paths")

program(
    "rsync",
    network = "copies",
    options = "-e|--rsh= -f|--filter= --exclude= --include= --exclude-from= --files-from= --chown= --chmod= --rsync-path= --port= -a|--archive -r|--recursive -v|--verbose -z|--compress -n|--dry-run --delete|--del -q|--quiet -h|--human-readable -u|--update -c|--checksum -t|--times -p|--perms -l|--links -P --progress --partial",
)
