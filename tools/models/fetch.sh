# shellcheck shell=sh
# Takes a place at huggingface.co, a folder, a file's name and its SHA-256. The file gets its name
# only once it is whole.
fetch() {
    curl --fail --silent --show-error --location --retry 3 --output "$2/$3.part" \
        "${HF_ENDPOINT:-https://huggingface.co}/$1/$3"
    if [ "$(openssl dgst -sha256 -r <"$2/$3.part")" != "$4 *stdin" ]; then
        rm "$2/$3.part"
        echo "$3 is not the file that was pinned. Check your connection, then try again." >&2
        exit 1
    fi
    mv "$2/$3.part" "$2/$3"
}
