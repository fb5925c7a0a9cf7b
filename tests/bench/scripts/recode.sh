exec jq -c .
