AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::LanguageExtensions
Description: The planning engine's three stages on Lambda, with EFS, SQS and S3.

Parameters:
  ImageRepository:
    Type: String
    Description: URI of the ECR repository. It holds the images TAG-partition, TAG-score and TAG-optimise.
  ImageTag:
    Type: String
  partitionMemory:
    Description: In MB. A task uses one core, which a function has in full at 1,769 MB.
    Type: Number
    Default: 1769
    MinValue: 128
    MaxValue: 10240
  scoreMemory: {Type: Number, Default: 1769, MinValue: 128, MaxValue: 10240}
  optimiseMemory: {Type: Number, Default: 1769, MinValue: 128, MaxValue: 10240}
  ProvisionedConcurrency:
    Description: Environments of each function to keep warm. They are billed while idle.
    Type: Number
    Default: 0
    MinValue: 0
  ThroughputMode:
    Description: Of EFS. Only provisioned is billed while idle.
    Type: String
    Default: elastic
    AllowedValues: [elastic, bursting, provisioned]
  ProvisionedMibps:
    Description: Used when ThroughputMode is provisioned.
    Type: Number
    Default: 10
    MinValue: 1
    MaxValue: 1024
  QueueEndpointZones:
    Description: Zones with an SQS endpoint. Each is billed by the hour; two outlast the loss of a zone.
    Type: String
    Default: "1"
    AllowedValues: ["1", "2"]

Conditions:
  KeepsNoneWarm: !Equals [!Ref ProvisionedConcurrency, "0"]
  HasProvisionedThroughput: !Equals [!Ref ThroughputMode, provisioned]
  HasTwoQueueEndpoints: !Equals [!Ref QueueEndpointZones, "2"]

Resources:
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - {Id: payloads, Status: Enabled, Prefix: payloads/, ExpirationInDays: 1}
          - {Id: unfinished-uploads, Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  # Each run makes a reply queue of its own. Events that fail or expire, and replies that cannot be read, end here.
  DeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  # The network has no way to or from the internet.
  Vpc:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.0.0.0/16
      EnableDnsSupport: true
      EnableDnsHostnames: true

  Routes:
    Type: AWS::EC2::RouteTable
    Properties:
      VpcId: !Ref Vpc

  Fn::ForEach::Zones:
    - Zone
    - ["0", "1"]
    - Subnet${Zone}:
        Type: AWS::EC2::Subnet
        Properties:
          VpcId: !Ref Vpc
          CidrBlock: !Sub 10.0.${Zone}.0/24
          AvailabilityZone: !Select [!Ref Zone, !GetAZs ""]
      SubnetRoutes${Zone}:
        Type: AWS::EC2::SubnetRouteTableAssociation
        Properties:
          RouteTableId: !Ref Routes
          SubnetId: {Ref: !Sub "Subnet${Zone}"}
      MountTarget${Zone}:
        Type: AWS::EFS::MountTarget
        Properties:
          FileSystemId: !Ref FileSystem
          SecurityGroups: [!Ref ServicesGroup]
          SubnetId: {Ref: !Sub "Subnet${Zone}"}

  FunctionsGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: The functions
      VpcId: !Ref Vpc
      SecurityGroupEgress:
        - {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0, Description: The S3 and SQS endpoints}
        - {IpProtocol: tcp, FromPort: 2049, ToPort: 2049, CidrIp: 10.0.0.0/16, Description: EFS}

  ServicesGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: EFS and the SQS endpoint
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 443, ToPort: 443, SourceSecurityGroupId: !Ref FunctionsGroup}
        - {IpProtocol: tcp, FromPort: 2049, ToPort: 2049, SourceSecurityGroupId: !Ref FunctionsGroup}

  BucketEndpoint:
    Type: AWS::EC2::VPCEndpoint
    Properties:
      VpcId: !Ref Vpc
      VpcEndpointType: Gateway
      ServiceName: !Sub com.amazonaws.${AWS::Region}.s3
      RouteTableIds: [!Ref Routes]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: "*", Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Bucket.Arn}/*"}
          - {Effect: Allow, Principal: "*", Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn}

  QueueEndpoint:
    Type: AWS::EC2::VPCEndpoint
    Properties:
      VpcId: !Ref Vpc
      VpcEndpointType: Interface
      ServiceName: !Sub com.amazonaws.${AWS::Region}.sqs
      PrivateDnsEnabled: true
      SecurityGroupIds: [!Ref ServicesGroup]
      SubnetIds: !If [HasTwoQueueEndpoints, [!Ref Subnet0, !Ref Subnet1], [!Ref Subnet0]]

  FileSystem:
    Type: AWS::EFS::FileSystem
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      Encrypted: true
      ThroughputMode: !Ref ThroughputMode
      ProvisionedThroughputInMibps: !If [HasProvisionedThroughput, !Ref ProvisionedMibps, !Ref AWS::NoValue]
      # With any policy in place, only the roles that are allowed below can mount it.
      FileSystemPolicy:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: {AWS: "*"}
            Action: "*"
            Condition: {Bool: {aws:SecureTransport: "false"}}

  AccessPoint:
    Type: AWS::EFS::AccessPoint
    Properties:
      FileSystemId: !Ref FileSystem
      PosixUser: {Uid: "1000", Gid: "1000"}
      RootDirectory:
        Path: /qbiq
        CreationInfo: {OwnerUid: "1000", OwnerGid: "1000", Permissions: "750"}

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: 30

  Fn::ForEach::Stages:
    - Stage
    - [partition, score, optimise]
    - ${Stage}Role:
        Type: AWS::IAM::Role
        Properties:
          AssumeRolePolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
          Policies:
            - PolicyName: run-tasks
              PolicyDocument:
                Version: "2012-10-17"
                Statement:
                  - Effect: Allow
                    Action: s3:GetObject
                    Resource: [!Sub "${Bucket.Arn}/jobs/*/search.pickle", !Sub "${Bucket.Arn}/payloads/*"]
                  # Without this, S3 answers for a missing key with 403, which cannot be told from a refusal.
                  - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn}
                  - Effect: Allow
                    Action: s3:PutObject
                    Resource: !Sub ${Bucket.Arn}/payloads/*
                  - Effect: Allow
                    Action: sqs:SendMessage
                    Resource:
                      - !GetAtt DeadLetters.Arn
                      - !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${AWS::StackName}-reply-*
                  - Effect: Allow
                    Action: [elasticfilesystem:ClientMount, elasticfilesystem:ClientWrite]
                    Resource: !GetAtt FileSystem.Arn
                    Condition: {StringEquals: {elasticfilesystem:AccessPointArn: !GetAtt AccessPoint.Arn}}
                  - Effect: Allow
                    Action: [logs:CreateLogStream, logs:PutLogEvents]
                    Resource: !GetAtt Logs.Arn
                  # Lambda itself needs these, on every resource, to join the VPC. The function's code is denied them.
                  - Effect: Allow
                    Action:
                      - ec2:CreateNetworkInterface
                      - ec2:DescribeNetworkInterfaces
                      - ec2:DescribeSubnets
                      - ec2:DeleteNetworkInterface
                      - ec2:AssignPrivateIpAddresses
                      - ec2:UnassignPrivateIpAddresses
                    Resource: "*"
                  - Effect: Deny
                    Action: ec2:*
                    Resource: "*"
                    Condition:
                      ArnEquals:
                        lambda:SourceFunctionArn:
                          Fn::Sub: arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-${Stage}

      ${Stage}Function:
        Type: AWS::Lambda::Function
        DependsOn: [MountTarget0, MountTarget1]
        Properties:
          FunctionName: !Sub ${AWS::StackName}-${Stage}
          PackageType: Image
          Code: {ImageUri: !Sub "${ImageRepository}:${ImageTag}-${Stage}"}
          ImageConfig: {Command: [!Sub "lambda_functions.${Stage}.handler"]}
          Role: {Fn::GetAtt: [!Sub "${Stage}Role", Arn]}
          MemorySize: {Ref: !Sub "${Stage}Memory"}
          Timeout: 300 # loose: the handler's watchdog acts first
          Environment:
            Variables: {QBIQ_BUCKET: !Ref Bucket, QBIQ_SHARED: /mnt/qbiq}
          FileSystemConfigs:
            - {Arn: !GetAtt AccessPoint.Arn, LocalMountPath: /mnt/qbiq}
          VpcConfig:
            SecurityGroupIds: [!Ref FunctionsGroup]
            SubnetIds: [!Ref Subnet0, !Ref Subnet1]
          LoggingConfig: {LogGroup: !Ref Logs}

      ${Stage}Version:
        Type: AWS::Lambda::Version
        Properties:
          FunctionName: {Ref: !Sub "${Stage}Function"}
          # A version is published only when this resource changes, so it names all that a deployment can vary.
          Description:
            Fn::Join: [" ", [!Sub "${ImageRepository}:${ImageTag}", {Ref: !Sub "${Stage}Memory"}]]

      ${Stage}Alias:
        Type: AWS::Lambda::Alias
        Properties:
          Name: live
          FunctionName: {Ref: !Sub "${Stage}Function"}
          FunctionVersion: {Fn::GetAtt: [!Sub "${Stage}Version", Version]}
          ProvisionedConcurrencyConfig: !If
            - KeepsNoneWarm
            - !Ref AWS::NoValue
            - ProvisionedConcurrentExecutions: !Ref ProvisionedConcurrency

      # The workflow manager does the retrying, so AWS drops an event soon and does not try it again.
      ${Stage}Events:
        Type: AWS::Lambda::EventInvokeConfig
        Properties:
          FunctionName: {Ref: !Sub "${Stage}Function"}
          # The last part of the alias's ARN, so that the alias is made first.
          Qualifier: !Select [7, !Split [":", {Ref: !Sub "${Stage}Alias"}]]
          MaximumRetryAttempts: 0
          MaximumEventAgeInSeconds: 60
          DestinationConfig: {OnFailure: {Destination: !GetAtt DeadLetters.Arn}}

  ReadModels:
    Type: AWS::IAM::Policy
    Properties:
      PolicyName: read-models
      Roles: [!Ref scoreRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/models/*"}

  WriteResults:
    Type: AWS::IAM::Policy
    Properties:
      PolicyName: write-results
      Roles: [!Ref optimiseRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Bucket.Arn}/jobs/*/optimise/*"}

  # It denies nothing, since a Deny would bind an administrator who deploys too. A model is checked by its hash.
  HostPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What the Dagster host needs to run jobs, to use the bucket for uploads, and for qbiq doctor.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: cloudformation:DescribeStacks, Resource: !Ref AWS::StackId}
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: [!Ref partitionAlias, !Ref scoreAlias, !Ref optimiseAlias]
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn}
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: !Sub ${Bucket.Arn}/*
          - Effect: Allow
            Action: [sqs:CreateQueue, sqs:DeleteQueue, sqs:ReceiveMessage, sqs:DeleteMessage]
            Resource: !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${AWS::StackName}-reply-*
          - Effect: Allow
            Action: [sqs:GetQueueAttributes, sqs:ReceiveMessage, sqs:DeleteMessage]
            Resource: !GetAtt DeadLetters.Arn
          - {Effect: Allow, Action: [sqs:ListQueues, lambda:GetAccountSettings], Resource: "*"}

  TunePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What qbiq tune needs on top of the host's policy.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [lambda:GetFunctionConfiguration, lambda:UpdateFunctionConfiguration, lambda:InvokeFunction]
            Resource:
              - !GetAtt partitionFunction.Arn
              - !GetAtt scoreFunction.Arn
              - !GetAtt optimiseFunction.Arn
              - !Sub ${partitionFunction.Arn}:*
              - !Sub ${scoreFunction.Arn}:*
              - !Sub ${optimiseFunction.Arn}:*

Outputs:
  Bucket: {Value: !Ref Bucket}
  partitionFunctionName: {Value: !Ref partitionFunction}
  scoreFunctionName: {Value: !Ref scoreFunction}
  optimiseFunctionName: {Value: !Ref optimiseFunction}
  ReplyQueuePrefix: {Value: !Sub "${AWS::StackName}-reply-"}
  DeadLettersArn: {Value: !GetAtt DeadLetters.Arn}
  DeadLettersUrl: {Value: !Ref DeadLetters}
  HostPolicyArn: {Value: !Ref HostPolicy}
  TunePolicyArn: {Value: !Ref TunePolicy}
