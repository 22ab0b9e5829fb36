# The agent's git, in a cage that cannot put one folder in the place of another. It asks the real git
# which repository is meant, and points it at the private one that stands in for that.

ask() (
    question=$1
    shift
    while :; do
        case ${1-} in
        -C) cd "${2-}" && shift 2 || exit ;;
        -c) shift 2 || exit ;;
        --git-dir* | --work-tree* | --bare | init | clone) exit 1 ;;
        -*) shift ;;
        *) break ;;
        esac
    done
    exec "$git" rev-parse "$question"
) 2>/dev/null

own=
found=$(ask --absolute-git-dir "$@")
case $found in
# CASES
esac
if [ -n "$own" ]; then
    top=$(ask --show-toplevel "$@") && export GIT_WORK_TREE="$top"
    export GIT_DIR="$own"
fi
exec "$git" "$@"
