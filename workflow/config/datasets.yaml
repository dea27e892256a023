# The catalogue. dataset.schema.yaml describes an entry, and docs/datasets.md how to add your own.
# `expected` is measured, but for the datasets that docs/datasets.md says we lack.
datasets:
  # The papers' datasets

  delicious:
    task: multilabel
    role: paper
    credit: Tsoumakas, Katakis and Vlahavas 2008
    expected:
      {download_mb: 3.8, disk_mb: 5, prepare_seconds: 1.5, prepare_mb: 90,
       values_a_row: 18.3, labels_a_row: 19.0}
    shape: {rows: 16105, features: 500, labels: 983}
    standard_split: {test_rows: [12920, 16105]}
    sources:
      - files:
          delicious.arff:
            sha256: b944de0bca910050c11d97eed57d17b073110ea3646a587f3d15d127cf581aab
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/1dfaf3e1ea1a680a15e4d389cdbd36ff1889bbc3/data/multi-label/delicious/delicious.arff
          delicious.xml:
            sha256: 4e0c0f93c7d86a39b9fca4aaefaa00e9428f2c80277732dfbf03ca48e2c14da2
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/1994d0831de3f1fcf1a2ed83e574c35dcebb761b/data/multi-label/delicious/delicious.xml

  mediamill:
    task: multilabel
    role: paper
    credit: Snoek et al. 2006
    expected:
      {download_mb: 56, disk_mb: 23, prepare_seconds: 6, prepare_mb: 200,
       labels_a_row: 4.5}
    shape: {rows: 43907, features: 120, labels: 101}
    sources:
      - settings: {labels: -101}
        files:
          mediamill.arff:
            sha256: ad7e629d599ac1c80dfabe32fb9f18be28accd8e902515a461497bc48760a72b
            urls:
              - https://media.githubusercontent.com/media/mrapp-ke/Boomer-Datasets/f7e13d57a83f95c00098252641d69f78a8d0c204/mediamill.arff
      - files:
          train-exp1.svm.bz2:
            urls:
              - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/multilabel/mediamill/train-exp1.svm.bz2
          test-exp1.svm.bz2:
            urls:
              - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/multilabel/mediamill/test-exp1.svm.bz2

  sun2012:
    task: multilabel
    role: paper
    comparable: false
    credit: Xiao et al. 2010
    expected:
      {download_mb: 4240, disk_mb: 1300, prepare_seconds: 7200, prepare_mb: 1500,
       features: 1024, labels: 2304, labels_a_row: 9.8}
    recipe: sun2012
    encoder: googlenet
    rows: 100000
    shape: {images: 16873}
    cost: >-
      The archive is 4.2 GB. Encoding 100,000 pictures takes hours on a CPU and about 1 GB of disk;
      an interrupted run resumes.
    sources:
      - files:
          SUN2012.tar:
            urls:
              - https://people.csail.mit.edu/aespielberg/SUN2012/SUN2012.tar

  nus-wide:
    task: multilabel
    role: paper
    credit: Chua et al. 2009
    expected:
      {download_mb: 300, disk_mb: 2000, prepare_seconds: 150, prepare_mb: 2500,
       unlabelled_rows: 60301, labels_a_row: 2.4}
    recipe: nus_wide
    shape: {rows: 269648, features: 500, labels: 81}
    cost: Unpacking and reading 269,648 rows of 500 features takes minutes, and a few GB of disk and memory.
    sources:
      - needs: [libarchive]
        files:
          nuswide-bow.rar:
            urls:
              - https://sourceforge.net/projects/mulan/files/datasets/nuswide-bow.rar
      - needs: [libarchive]
        origin: the original NUS-WIDE release
        files:
          NUS_WID_Low_Level_Features.rar: {}
          Concepts81.txt: &nus-wide-concepts
            sha256: 439aff2804e6104a53b7f9e4a7d634ed6e6303733d8a482260b240769ae9bf42
            urls:
              - https://raw.githubusercontent.com/akshitac8/BiAM/f08e2b26653ce3968a55e910a6f42a44628387d0/datasets/NUS-WIDE/ConceptsList/Concepts81.txt
          Groundtruth.zip: &nus-wide-labels
            sha256: 005ce2de8f94da909ef57c73481ccf42cd575fe09f054235f8da91203de67257
            urls:
              - https://raw.githubusercontent.com/brthmas/Fast-Zero-Shot-Image-Tagging/51f3fa6c0e8714f4f09eef8b0a608c6559ed3678/NUS-WIDE/Groundtruth.zip
      - incomplete: true
        expected: {download_mb: 1.1, disk_mb: 6.5, prepare_seconds: 6, prepare_mb: 120}
        files:
          Concepts81.txt: *nus-wide-concepts
          Groundtruth.zip: *nus-wide-labels

  bioasq:
    task: multilabel
    role: paper
    comparable: false
    credit: BioASQ 2015, task A; indexed by the NLM
    expected:
      {download_mb: 6000, disk_mb: 7000, prepare_seconds: 22000, prepare_mb: 4000,
       features: 500, labels: 5000, labels_a_row: 4.7}
    recipe: bioasq
    encoding: latin-1  # as other public code opens allMeSH
    max_labels: 5000
    min_tags: 4
    rows: 1181338
    sample: fewest_tags # The paper's rows have 4.7 tags, and random ones about 12.
    shared_labels: true
    cost: >-
      From allMeSH.zip, doc2vec on 1.2 million abstracts takes several hours on one core,
      and about 7 GB of disk and 4 GB of memory.
    sources:
      - origin: participants-area.bioasq.org, which needs a login
        files:
          allMeSH.zip: {}
      - origin: ready-made arrays of your own
        settings: {recipe: arrays}
        files:
          features.npy: {}
          labels.npz: {}

  ssfl:
    task: binary
    role: paper
    credit: The Semi-Supervised Feature Learning challenge, 2011
    expected:
      {download_mb: 300, disk_mb: 2500, prepare_seconds: 150, prepare_mb: 4000,
       unlabelled_rows: 1000000, features: 1000000, labels: 2, values_a_row: 115, labels_a_row: 1}
    recipe: ssfl
    shape: {rows: 1100000}
    cost: Unpacking and reading 1.1 million rows takes minutes, and a few GB of disk and memory.
    sources:
      - origin: kaggle.com/c/SemiSupervisedFeatureLearning, which needs a login
        files:
          semisupervised_feature_learning.tgz: {}
          public_test.labels.dat.gz: {}

  # Stand-ins

  mediamill-part:
    task: multilabel
    role: stand-in
    stands_in_for: mediamill
    credit: Snoek et al. 2006
    expected:
      {download_mb: 31, disk_mb: 13, prepare_seconds: 6, prepare_mb: 160,
       labels_a_row: 4.1}
    labels: L*
    shape: {rows: 24600, features: 120, labels: 101}
    sources:
      - files:
          Mediamill_0_eval_set.csv:
            sha256: 3580d6691a5b52bb8a268a011d0c0062199da53b638f126228853e9c2654381a
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Eval_set/Mediamill_0_eval_set.csv
          Mediamill_0_exp_1.csv:
            sha256: 7ead3932920f1995db6cd660079fc110f01158f4b886fb226c3e0147bea3e762
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Experiences/Mediamill_0_exp_1.csv
          Mediamill_0_exp_2.csv:
            sha256: f99880c26775a8495c551062715b8e323973eb8858b2a9a3a80993d93e0a0b1d
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Experiences/Mediamill_0_exp_2.csv
          Mediamill_1_eval_set.csv:
            sha256: b49535b6988480132d3dadbc2a6ea08d9458ad72352960c1570ecdf21bf4dc16
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Eval_set/Mediamill_1_eval_set.csv
          Mediamill_1_exp_1.csv:
            sha256: 5327c115ca856602e8c2c696419d85ea9d48b9f86cc5efdba070741e4ee82a1d
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Experiences/Mediamill_1_exp_1.csv
          Mediamill_1_exp_2.csv:
            sha256: fc48a8cb877efc8cadfd460ee02dbb8537f995ffd1d3ce51e8daa45c0ce8c2cb
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Experiences/Mediamill_1_exp_2.csv
          Mediamill_2_eval_set.csv:
            sha256: 90e6d1a20a3a76181b819f219d24a649337cc72d577a239b36f2d2b77f2c5c49
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Eval_set/Mediamill_2_eval_set.csv
          Mediamill_2_exp_1.csv:
            sha256: 9f061b393706d89fc9cc83c1956d56fa7f2b48e824479d8f10bbaf511acd4336
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Experiences/Mediamill_2_exp_1.csv
          Mediamill_2_exp_2.csv:
            sha256: fe152d6d1eb82652cd520bb42151eb48a589a32b58fe6a265f74e98e9717681e
            urls:
              - https://raw.githubusercontent.com/Elanktar/multi-task-and-multi-label-continual-learning/31b4c09ed5e9d4c41b98c006ce5916847e931e0d/Experiences/Mediamill_2_exp_2.csv

  pubmed:
    task: multilabel
    role: stand-in
    stands_in_for: bioasq
    credit: Cohen, Hersh, Peterson and Yen 2006; indexed by the NLM
    expected:
      {download_mb: 22, disk_mb: 60, prepare_seconds: 180, prepare_mb: 250,
       rows: 10720, features: 500, labels: 1471, labels_a_row: 13.3}
    recipe: pubmed
    min_label_count: 10
    sources:
      - files:
          ADHD.csv:
            sha256: 18d3844ce1a8b526ae056ebde213eced35ef08297c11b39ea47ca8838cc67c99
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/ADHD.csv
          Antihistamines.csv:
            sha256: b94543e803479e978afe12fa21cd7c6e0e661ed12b6684b3ea867c7748432686
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/Antihistamines.csv
          AtypicalAntipsychotics.csv:
            sha256: e1d1c314bfb20a242dfab16fb78aa9d88fa61a95fd65dc3df3ef50f34423f17f
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/AtypicalAntipsychotics.csv
          BetaBlockers.csv:
            sha256: 75199a853a876610a1fa84b89058290c8e2a24291a0a9afca721b71322f3d801
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/BetaBlockers.csv
          CalciumChannelBlockers.csv:
            sha256: 2fc7e1d1c4433f0937f6c3dcd8a27fa84f98a0f85308f62a47595c120cb66e01
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/CalciumChannelBlockers.csv
          Estrogens.csv:
            sha256: de02bce4f3ff189dd0da32f52d48e1e5f45f3aa039384becc687892d98ba74b3
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/Estrogens.csv
          NSAIDS.csv:
            sha256: 198e60d84664838b41c1cc12b9f0693d552643f77016d513c0a2153e74788732
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/NSAIDS.csv
          Opiods.csv:
            sha256: 20855824d740f1948a6fba70ecf093a1f8d48d9a9cc60b03b79c6d9338473055
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/Opiods.csv
          OralHypoglycemics.csv:
            sha256: 6697a7bc2f1164bbff9dbc18633997c6a7cdf1b772a80e8f8a931c130a3b351b
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/OralHypoglycemics.csv
          ProtonPumpInhibitors.csv:
            sha256: fd1a6c0f110a8128b77e407f6167d7418148bf7bad93f2a34df7a6004cd3882c
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/ProtonPumpInhibitors.csv
          SkeletalMuscleRelaxants.csv:
            sha256: 6b280fd6a2c8bfcfc1666be7723a657f13ce4c4891f7cafb7d030d89986694db
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/SkeletalMuscleRelaxants.csv
          Triptans.csv:
            sha256: 6c3f4eec28a4451321ca12c1799989efda2e937462052b53865b22598c27a5c6
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/Triptans.csv
          UrinaryIncontinence.csv:
            sha256: 6ce0c46ea56394979aa9e919448eccaf9241c0c1e228e641f87da0fa854bc491
            urls:
              - https://raw.githubusercontent.com/asreview/synergy-dataset/57d682e26bf8c167982a71de7cae24d332ff1ebe/datasets/Cohen_2006/output/local/UrinaryIncontinence.csv

  url-reputation:
    task: binary
    role: stand-in
    stands_in_for: ssfl
    credit: Ma, Saul, Savage and Voelker 2009; CC BY 4.0
    expected:
      {download_mb: 250, disk_mb: 2500, prepare_seconds: 200, prepare_mb: 4000,
       rows: 1100000, unlabelled_rows: 1000000, features: 1000000, labels: 2, values_a_row: 115, labels_a_row: 1}
    recipe: url_reputation
    cut_to: {train: 50000, test: 50000, unlabelled: 1000000, features: 1000000}
    cost: >-
      The download is a few hundred MB. Reading 1.1 million of its rows takes minutes,
      and a few GB of disk and memory.
    sources:
      - files:
          url-reputation.zip:
            sha256: 373b33d806a83bab7258b2d3f6ceeffc02f4e1bb98cd17a0d1c938e6156944d1
            urls:
              - https://archive.ics.uci.edu/static/public/187/url%2Breputation.zip

  phishing-urls:
    task: binary
    role: stand-in
    stands_in_for: ssfl
    credit: Ebubekir Buber's pdd repository
    expected:
      {download_mb: 12, disk_mb: 45, prepare_seconds: 5, prepare_mb: 330,
       unlabelled_rows: 15380, labels: 2, values_a_row: 104, labels_a_row: 1}
    recipe: phishing_urls
    shape: {rows: 52641, features: 1048576}
    sources:
      - files:
          data_legitimate_36400.json:
            sha256: 5e8fbcc88d6ba25f46bd85ed48d8aed9f56e2afc9deb712d13496112b8158ab4
            urls:
              - https://raw.githubusercontent.com/ebubekirbbr/pdd/90b394d8f9fb5d5dc48400e8bf46b001ce42999f/input/data_legitimate_36400.json
          data_phishing_37175.json:
            sha256: c513d1f11b0ce159d43a23b465af2a65f752c6f65a816c2a8084f2a2adf2ebf6
            urls:
              - https://raw.githubusercontent.com/ebubekirbbr/pdd/90b394d8f9fb5d5dc48400e8bf46b001ce42999f/input/data_phishing_37175.json
      - origin: a mirror
        files:
          features.npz:
            sha256: 6a0d9ad2b5364925c86c4ddb2af6833cf7354952dcfa5772b05d7ea32e58c830

  url-reputation-sample:
    task: binary
    role: stand-in
    stands_in_for: ssfl
    family: url-reputation
    credit: Ma, Saul, Savage and Voelker 2009; CC BY 4.0
    expected:
      {download_mb: 1.1, disk_mb: 2, prepare_seconds: 1, prepare_mb: 150,
       labels: 2, values_a_row: 114.7, labels_a_row: 1}
    recipe: url_reputation_sample
    shape: {rows: 1200, features: 3231888} # The last column that these rows use.
    sources:
      - files:
          Day0_mini.svm:
            sha256: 03b6efbea4ef61c417a8076f2ce5fa1e88d9c66e0c5dd72579075d1c05f2b693
            urls:
              - https://raw.githubusercontent.com/kanni5353/Malicious-URL-Classification/f34ddc67a9e5b76a7463c7942982d76113fc9ce3/data/Day0_mini.svm
          Day1_mini.svm:
            sha256: 18daf8c9b99f768f7195a2d8d444a2a034fb849537944b39a0e448956faf6d13
            urls:
              - https://raw.githubusercontent.com/kanni5353/Malicious-URL-Classification/f34ddc67a9e5b76a7463c7942982d76113fc9ce3/data/Day1_mini.svm
          Day2_mini.svm:
            sha256: e55e21992564ba712264aeebb0f6e2d8d199482d278ae33766b1e402bb052527
            urls:
              - https://raw.githubusercontent.com/kanni5353/Malicious-URL-Classification/f34ddc67a9e5b76a7463c7942982d76113fc9ce3/data/Day2_mini.svm
          Day3_mini.svm:
            sha256: 0783c3815fbcf1b990ac24200a6def569a4b0d4166c05ed17173c07fa620568d
            urls:
              - https://raw.githubusercontent.com/kanni5353/Malicious-URL-Classification/f34ddc67a9e5b76a7463c7942982d76113fc9ce3/data/Day3_mini.svm
          Day4_mini.svm:
            sha256: 6d79075ac3b88337f78bc8d915b5aa78631940f8c846f4c34c95e884202a6849
            urls:
              - https://raw.githubusercontent.com/kanni5353/Malicious-URL-Classification/f34ddc67a9e5b76a7463c7942982d76113fc9ce3/data/Day4_mini.svm
          Day5_mini.svm:
            sha256: 3348748b16830c77441a539cbb9b4029f396f1f26ed04eabed6e27a9b8433f69
            urls:
              - https://raw.githubusercontent.com/kanni5353/Malicious-URL-Classification/f34ddc67a9e5b76a7463c7942982d76113fc9ce3/data/Day5_mini.svm

  dorothea:
    task: binary
    role: stand-in
    stands_in_for: ssfl
    credit: DuPont Pharmaceuticals; Guyon 2003
    expected:
      {download_mb: 3.7, disk_mb: 21, prepare_seconds: 1, prepare_mb: 150,
       unlabelled_rows: 800, labels: 2, values_a_row: 910, labels_a_row: 1}
    recipe: dorothea
    shape: {rows: 1950, features: 100000}
    sources:
      - files:
          dorothea.mat:
            sha256: e354a06f30a0173b27cf50cd3c35590007f6420316eee6dc4f1a126211f37ea5
            urls:
              - https://raw.githubusercontent.com/wzkhan89/TOCDMB_Sourcecode/55db6560b7974e63be50a5a6c981b5954f7657ad/data/dorothea.mat
          dorothea_valid.labels:
            sha256: 4e2c3c60b2127489416e86d79a27b01659715a0012ee7cdd7da96eef4d5d8e40
            urls:
              - https://raw.githubusercontent.com/KostkaBrukowa/dorothea_classifier/2e0ef63ccdfdfc5c91abc22d584caf31f877ab37/data/data_set/dorothea_valid.labels

  # Other public datasets

  bibtex:
    task: multilabel
    role: other
    credit: Katakis, Tsoumakas and Vlahavas 2008
    expected:
      {download_mb: 3.5, disk_mb: 4.3, prepare_seconds: 1, prepare_mb: 90,
       values_a_row: 68.7, labels_a_row: 2.4}
    shape: {rows: 7395, features: 1836, labels: 159}
    sources:
      - files:
          bibtex.arff:
            sha256: a282a6d1fb3cdaf39bde3f81cd4e6079850a7a538a6bc44f8b4ed95dfe1e5014
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/a014526a09f623acfce6df6b85495b55a2683122/data/multi-label/bibtex/bibtex.arff
          bibtex.xml: &bibtex-labels
            sha256: 08fe20013c1e75dcf1888c185f5187c95e76495b8518ce289b4d3afce38d1232
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/a014526a09f623acfce6df6b85495b55a2683122/data/multi-label/bibtex/bibtex.xml
    standard_split:
      test_rows: [4880, 7395]
      sources:
        - files:
            bibtex-train.arff:
              sha256: 8dcc9de6e0b2cebaec8c1f4fac78431adeeb73cfd3ab879b530a66d366e59174
              urls:
                - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/bibtex/bibtex-train.arff
            bibtex-test.arff:
              sha256: 9b03329cde64d3f994bdf7fbbac3f3b10fe185c311cb9ae725475f59c7f3f922
              urls:
                - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/bibtex/bibtex-test.arff
            bibtex.xml: *bibtex-labels

  corel5k:
    task: multilabel
    role: other
    family: corel
    credit: Duygulu et al. 2002
    expected:
      {download_mb: 0.4, disk_mb: 0.6, prepare_seconds: 1, prepare_mb: 70,
       values_a_row: 8.3, labels_a_row: 3.5}
    shape: {rows: 5000, features: 499, labels: 374}
    standard_split: {test_rows: [4500, 5000]}
    sources:
      - files:
          Corel5k-sparse.arff:
            sha256: 12c06161d2367f919f6da912089a6c9180c115cfcefa37afacfdeb903930eb7e
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/2f7c6545781ba4c09b4cb5ab4be4eedc03aa4e8b/data/multi-label/corel5k/Corel5k-sparse.arff
          Corel5k.xml:
            sha256: 54ef6a6ccb7ca9b77524052b34b306d5d501661a5609b9d1cc7085b2b597679d
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/2f7c6545781ba4c09b4cb5ab4be4eedc03aa4e8b/data/multi-label/corel5k/Corel5k.xml

  yahoo-arts:
    task: multilabel
    role: other
    credit: Ueda and Saito 2002
    expected:
      {download_mb: 6.4, disk_mb: 6.9, prepare_seconds: 1.5, prepare_mb: 100,
       values_a_row: 111.1, labels_a_row: 1.7}
    shape: {rows: 7484, features: 23146, labels: 26}
    sources: &yahoo-arts
      - files:
          yahoo-arts.arff:
            sha256: 9c9c27ac8933f0958ea18335fff8796964d6b5063960e098e815f66001cd9d3d
            urls:
              - https://media.githubusercontent.com/media/mrapp-ke/Boomer-Datasets/f7e13d57a83f95c00098252641d69f78a8d0c204/yahoo-arts.arff
          yahoo-arts.xml:
            sha256: 2b8d4a31b2240852e1422deabe90a1d7298c8f6bb94aca4b89dd0c6f8fd9493a
            urls:
              - https://raw.githubusercontent.com/mrapp-ke/Boomer-Datasets/f7e13d57a83f95c00098252641d69f78a8d0c204/yahoo-arts.xml

  yeast:
    task: multilabel
    role: other
    credit: Elisseeff and Weston 2001
    expected:
      {download_mb: 2.4, disk_mb: 1.1, prepare_seconds: 1, prepare_mb: 70,
       labels_a_row: 4.2}
    shape: {rows: 2417, features: 103, labels: 14}
    standard_split: {test_rows: [0, 917]}
    sources:
      - files:
          yeast.arff:
            sha256: 55c07a3b6ff885ae338fb6987a1d57f55572b29809922c2822c4885c61230dd7
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/b18952f31e8a2bcf6a07b307cc41afbcc70ebace/data/multi-label/yeast/yeast.arff
          yeast.xml:
            sha256: c3056cc26444b5158b1588d1b73bec9c45429e10f0957ad085903423cb81f247
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/b18952f31e8a2bcf6a07b307cc41afbcc70ebace/data/multi-label/yeast/yeast.xml

  emotions:
    task: multilabel
    role: other
    credit: Trohidis et al. 2008
    expected:
      {download_mb: 0.4, disk_mb: 0.2, prepare_seconds: 1, prepare_mb: 70,
       labels_a_row: 1.9}
    shape: {rows: 593, features: 72, labels: 6}
    standard_split: {test_rows: [391, 593]}
    sources:
      - files:
          emotions.arff:
            sha256: 6f2f790047073d1293ac0872c0d55f2dc98b6177802fc96c6b66b309dfee1e4b
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/4849737d3f333271d466f2b8401736b9889cbbc0/data/multi-label/emotions/emotions.arff
          emotions.xml:
            sha256: dbce8e6ccbbb2fcbfd9e9edbb230d7ed12692c6e13f59fdbc0161fa9b6cf2dc0
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/4849737d3f333271d466f2b8401736b9889cbbc0/data/multi-label/emotions/emotions.xml

  tmc2007-500:
    task: multilabel
    role: other
    credit: Srivastava and Zane-Ulman 2005
    expected:
      {download_mb: 4.2, disk_mb: 6.1, prepare_seconds: 1.5, prepare_mb: 90,
       values_a_row: 22.7, labels_a_row: 2.2}
    shape: {rows: 28596, features: 500, labels: 22}
    standard_split: {test_rows: [21519, 28596]}
    sources:
      - files:
          tmc2007-500-train.arff:
            sha256: edfe7b7615c6f80e54c92a214437610d1ae36560c5cc6c4253b51c434d258273
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/tmc2007/tmc2007-500-train.arff
          tmc2007-500-test.arff:
            sha256: b24f9c3f1eba77c9da0bbaff093ba41d331b7351be0167a8e1e3852c62e25e38
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/tmc2007/tmc2007-500-test.arff
          tmc2007-500.xml:
            sha256: cb6a67c8ae72fd9b47d89f77aa5b7f6cafb4ba9c20b1124c65a95a3f2caec38d
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/tmc2007/tmc2007-500.xml

  corel16k001:
    task: multilabel
    role: other
    family: corel
    credit: Barnard et al. 2003
    expected:
      {download_mb: 18, disk_mb: 28, prepare_seconds: 1.5, prepare_mb: 170,
       labels_a_row: 2.9}
    shape: {rows: 13766, features: 500, labels: 153}
    sources:
      - files:
          Corel16k001.arff:
            sha256: 59beb9a4cca30e8a941187780c5723810f2755481ebf3e0785e018c7f48dfedf
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/c035e2e8ee86ef29e71132660499c6873a87ada2/data/multi-label/corel16k/Corel16k001.arff
          Corel16k001.xml:
            sha256: 98dd73595b67dff0681c9af9993e251de40ba414b4c0792821bd5b51022f38bf
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/c035e2e8ee86ef29e71132660499c6873a87ada2/data/multi-label/corel16k/Corel16k001.xml

  stackex-cooking:
    task: multilabel
    role: other
    family: stack-exchange
    credit: Charte, Rivera, del Jesus and Herrera 2015
    expected:
      {download_mb: 21, disk_mb: 24, prepare_seconds: 2, prepare_mb: 180,
       unlabelled_rows: 134, labels_a_row: 2.3}
    shape: {rows: 10491, features: 577, labels: 400}
    sources:
      - files:
          Stackex_cooking.arff:
            sha256: 67b6419f30e486f16b988511a3970b89881d79e4a4b8ac6f0b2779630ec42eb9
            urls:
              - https://raw.githubusercontent.com/eldarfin/LD3-Label-Dependency-Drift-Detector/b807650ac1e70bb3965113e9be6ccf84b74c75c6/datasets/Stackex_cooking.arff

  fasttext-cooking:
    task: multilabel
    role: other
    family: stack-exchange
    credit: Stack Exchange's users, as packed for fastText's tutorial; CC BY-SA 3.0
    expected:
      {download_mb: 0.5, disk_mb: 14, prepare_seconds: 6, prepare_mb: 270,
       features: 15000, values_a_row: 108, labels_a_row: 2.3}
    recipe: fasttext_cooking
    shape: {rows: 15404, labels: 736}
    standard_split: {test_rows: [12404, 15404]}
    sources:
      - files:
          cooking.stackexchange.tar.gz:
            sha256: 49f2fc08801e2915c813f7d9f1f4f526a4a296efd54531c05d98459e5a331ca6
            urls:
              - https://raw.githubusercontent.com/sumanp/text-classification-fastText/fd43f3668b06f806abfb5d1fecd7922c6f4f12cb/cooking.stackexchange.tar.gz

  stackex-cs:
    task: multilabel
    role: other
    family: stack-exchange
    credit: Charte, Rivera, del Jesus and Herrera 2015
    expected:
      {download_mb: 17, disk_mb: 24, prepare_seconds: 1.5, prepare_mb: 170,
       unlabelled_rows: 36, labels_a_row: 2.6}
    shape: {rows: 9270, features: 635, labels: 274}
    sources:
      - files:
          Stackex_cs.arff:
            sha256: 0d1c74b202d099becc4e61dbf1b4a7c8ec58233271e6424358a1d9f074724743
            urls:
              - https://raw.githubusercontent.com/eldarfin/LD3-Label-Dependency-Drift-Detector/b807650ac1e70bb3965113e9be6ccf84b74c75c6/datasets/Stackex_cs.arff

  stackex-chess:
    task: multilabel
    role: other
    family: stack-exchange
    credit: Charte, Rivera, del Jesus and Herrera 2015
    expected:
      {download_mb: 2.7, disk_mb: 4, prepare_seconds: 1, prepare_mb: 100,
       unlabelled_rows: 3, labels_a_row: 2.4}
    shape: {rows: 1675, features: 585, labels: 227}
    sources:
      - files:
          Stackex_chess.arff:
            sha256: 302a35d2aeed91111dfbbe263456195e84c1032af8dae3e0a42f7bab099de86b
            urls:
              - https://raw.githubusercontent.com/eldarfin/LD3-Label-Dependency-Drift-Detector/47098a2878ebf71758e58bec288a8ba8ed54d387/datasets/Stackex_chess.arff

  rcv1subset1:
    task: multilabel
    role: other
    family: reuters
    credit: Lewis, Yang, Rose and Li 2004
    expected:
      {download_mb: 8.3, disk_mb: 4, prepare_seconds: 1.5, prepare_mb: 120,
       values_a_row: 77.2, labels_a_row: 2.9}
    rows: 3000 # The first. In the other 3,000, most labels lie one column to the left.
    shape: {rows: 3000, features: 47236, labels: 101}
    sources: &rcv1subset1
      - files:
          rcv1subset1.arff:
            sha256: 7c7aa2443d08b2acff05c78fd834a642ee8d8809671d0153cd07d508fce53357
            urls:
              - https://raw.githubusercontent.com/eldarfin/LD3-Label-Dependency-Drift-Detector/b807650ac1e70bb3965113e9be6ccf84b74c75c6/datasets/rcv1subset1.arff

  reuters-k500:
    task: multilabel
    role: other
    family: reuters
    credit: Lewis, Yang, Rose and Li 2004
    expected:
      {download_mb: 0.7, disk_mb: 0.6, prepare_seconds: 1, prepare_mb: 90,
       values_a_row: 7.9, labels_a_row: 1.5}
    shape: {rows: 6000, features: 500, labels: 103}
    sources:
      - files:
          REUTERS-K500-EX2.arff:
            sha256: c00409c37e3af4c855ec88f604d81f31dc989c7e6596d25a9a0e08b5607d1a3b
            urls:
              - https://raw.githubusercontent.com/abuyukcakir/gooweml/544122a6985949162373948ca6f0abacead47526/datasets/REUTERS-K500-EX2.arff

  langlog:
    task: multilabel
    role: other
    credit: Read 2010
    expected:
      {download_mb: 3.2, disk_mb: 5.1, prepare_seconds: 1, prepare_mb: 100,
       unlabelled_rows: 207, labels_a_row: 1.4}
    labels: -75 # Its header says that they come first.
    shape: {rows: 1460, features: 1004, labels: 75}
    sources:
      - files:
          llog.arff:
            sha256: 9c6901d26eda4a704910a4894d83bbc4e2f801b963500a6b8c86bf5b1645c5af
            urls:
              - https://raw.githubusercontent.com/lehneres/edu.uni-tuebingen/c3276a50e69e076dc9e1dd41632c898fe10987de/data/llog.arff

  slashdot:
    task: multilabel
    role: other
    credit: Read 2010
    expected:
      {download_mb: 0.2, disk_mb: 0.4, prepare_seconds: 1, prepare_mb: 80,
       values_a_row: 8.1, labels_a_row: 1.2}
    shape: {rows: 3782, features: 1079, labels: 22}
    sources:
      - files:
          SLASHDOT-F.arff:
            sha256: 34159872618a6164f7a98ad3fdd4374f34a3b261678129227db378eec20ac36d
            urls:
              - https://raw.githubusercontent.com/abuyukcakir/gooweml/544122a6985949162373948ca6f0abacead47526/datasets/SLASHDOT-F.arff

  ohsumed:
    task: multilabel
    role: other
    credit: Joachims 1998
    expected:
      {download_mb: 3.4, disk_mb: 4.8, prepare_seconds: 1, prepare_mb: 100,
       values_a_row: 39.8, labels_a_row: 1.7}
    shape: {rows: 13929, features: 1002, labels: 23}
    sources:
      - files:
          OHSUMED-F.arff:
            sha256: ce91256e06bd48140ecf5c03e6e4c28285ee0b8e161583b77a8fbc0c88c20b62
            urls:
              - https://raw.githubusercontent.com/abuyukcakir/gooweml/544122a6985949162373948ca6f0abacead47526/datasets/OHSUMED-F.arff

  20ng:
    task: multilabel
    role: other
    credit: Lang 1995
    expected:
      {download_mb: 3.8, disk_mb: 5.4, prepare_seconds: 1, prepare_mb: 100,
       values_a_row: 32.1, labels_a_row: 1.0}
    shape: {rows: 19300, features: 1006, labels: 20}
    sources:
      - files:
          20NG-F.arff:
            sha256: 25e12aa11aa37ffedc3bc60460a2875227a80dd5dacd43ce45f5651629611208
            urls:
              - https://raw.githubusercontent.com/abuyukcakir/gooweml/544122a6985949162373948ca6f0abacead47526/datasets/20NG-F.arff

  plant-pseaac:
    task: multilabel
    role: other
    credit: Xu, Liu, Yin and Sun 2016
    expected:
      {download_mb: 2.2, disk_mb: 1.9, prepare_seconds: 1, prepare_mb: 90,
       values_a_row: 236.1, labels_a_row: 1.1}
    shape: {rows: 978, features: 440, labels: 12}
    sources:
      - files:
          PlantPseAAC.arff:
            sha256: 7d2eecc9abc6276e2956ef6a47cd3a5800cbf7ef77271d27d6bf5ed820e22d78
            urls:
              - https://raw.githubusercontent.com/eldarfin/LD3-Label-Dependency-Drift-Detector/283c55d114ef0ceea1ba1283eb7039c1d1704bde/datasets/PlantPseAAC.arff

  water-quality:
    task: multilabel
    role: other
    credit: Džeroski and colleagues 1999
    expected:
      {download_mb: 0.3, disk_mb: 0.1, prepare_seconds: 1, prepare_mb: 80,
       unlabelled_rows: 6, labels_a_row: 5.1}
    shape: {rows: 1060, features: 16, labels: 14}
    sources:
      - files:
          Water-quality.arff:
            sha256: f67700df9a2fb22dcd114385363756bb53bcd6483a5c82fd12820474c1e1f4d1
            urls:
              - https://raw.githubusercontent.com/eldarfin/LD3-Label-Dependency-Drift-Detector/1bb11491d85da7b3b2764e3f0c3bb248f0766726/datasets/Water-quality.arff

  foodtruck:
    task: multilabel
    role: other
    credit: Rivolli, Parker and de Carvalho 2017
    expected:
      {download_mb: 0.1, disk_mb: 0.1, prepare_seconds: 1, prepare_mb: 80,
       labels_a_row: 2.3}
    shape: {rows: 407, features: 32, labels: 12} # Its 21 columns, with one for each category.
    sources:
      - files:
          foodtruck.arff:
            sha256: f69e028cd3427b009a2b3147d78e6c955bc43c9dc1434d23e589a206fa332be3
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/foodtruck/foodtruck.arff
          foodtruck.xml:
            sha256: a018e2a20480ef0c90c588ecc0bc4912f272a091fc26b00482377338e48b0c0d
            urls:
              - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/foodtruck/foodtruck.xml

  imdb:
    task: multilabel
    role: other
    credit: Read 2010
    expected:
      {download_mb: 2.4, disk_mb: 23, prepare_seconds: 2.5, prepare_mb: 170,
       values_a_row: 19.4, labels_a_row: 2.0}
    shape: {rows: 120919, features: 1001, labels: 28}
    sources:
      - files:
          Imdb.arff.bz2:
            sha256: edc1eb0acbcd3d5864eb61f1ef9c13bd21fc098fb68412434ca06c07a10e1122
            urls:
              - https://raw.githubusercontent.com/Waikato/meka/f9ffe231e06ebaa75b4a95c5cdeb737419731621/src/main/data/Imdb.arff.bz2

  # Stand-ins made from the two widest of those

  rcv1-binary:
    task: binary
    role: stand-in
    stands_in_for: ssfl
    credit: Lewis, Yang, Rose and Li 2004
    expected:
      {download_mb: 8.3, disk_mb: 3.5, prepare_seconds: 1.5, prepare_mb: 120,
       labels: 2, values_a_row: 77.2, labels_a_row: 1}
    recipe: one_label
    rows: 3000
    shape: {features: 47236}
    files_of: rcv1subset1
    sources: *rcv1subset1

  yahoo-arts-binary:
    task: binary
    role: stand-in
    stands_in_for: ssfl
    credit: Ueda and Saito 2002
    expected:
      {download_mb: 6.4, disk_mb: 12, prepare_seconds: 1.5, prepare_mb: 100,
       labels: 2, values_a_row: 111.1, labels_a_row: 1}
    recipe: one_label
    shape: {rows: 7484, features: 23146}
    files_of: yahoo-arts
    sources: *yahoo-arts

  # Built in: generated, with no network

  digits:
    task: multilabel
    role: built-in
    credit: Generated from the handwritten digits of Alpaydin and Kaynak 1998
    expected:
      {download_mb: 0, disk_mb: 2.6, prepare_seconds: 3, prepare_mb: 200,
       rows: 3000, features: 192, labels: 20, labels_a_row: 10.2}
    recipe: digits

  digit-parity:
    task: binary
    role: built-in
    credit: Generated from the handwritten digits of Alpaydin and Kaynak 1998
    expected:
      {download_mb: 0, disk_mb: 3.4, prepare_seconds: 3, prepare_mb: 220,
       rows: 4200, unlabelled_rows: 1260, features: 768, labels: 2, values_a_row: 98.5, labels_a_row: 1}
    recipe: digit_parity
