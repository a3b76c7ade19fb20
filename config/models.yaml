# What each robot uses unless --core or --model says otherwise. Names are files in models/.
nao: {core: mtrnn, motions: [bells], commands: bell-actions, descriptions: scenes}
icub: {core: esn, motions: [], commands: table, descriptions: scenes}
icub-field: {core: mtrnn, motions: [throws], commands: table, descriptions: scenes}
