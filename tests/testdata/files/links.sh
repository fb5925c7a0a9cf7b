# Makes a folder "in", to be granted, with every kind of link into and out of it.
set -e
mkdir -p in in-sibling out/sub
echo mine >in/mine
echo secret >out/secret
touch in-sibling/secret out/sub/f
ln -s "$PWD/out/secret" in/absolute
ln -s ../out/secret in/relative
ln -s relative in/chained
ln -s "$PWD/out/new" in/dangling
ln -s ../out/sub in/dir
ln -s loop in/loop
ln -s "$PWD/in/mine" in/inner
ln -s nothing in/gone
ln -s in entrance
