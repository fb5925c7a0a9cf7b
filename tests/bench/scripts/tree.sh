case $1 in
  walk) find * | sort ;;
  glob) find * -name '*.md' | sort ;;
  hash) find * -name '*.*' | sort | xargs -d '\n' sha256sum ;;
esac
