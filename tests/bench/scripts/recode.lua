local json = airsstack.json
print(json.encode(json.decode(airsstack.stdio.read())))
