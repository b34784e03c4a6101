ebmlab_test(plugins/analyses/bootstrap ebmlab_network)
ebmlab_test(plugins/outputs/network_outputs)
ebmlab_test(framework/report/plots ebmlab_framework)
ebmlab_test(framework/report/report ebmlab_framework)
