//! The phrases that features are composed of, each with its key and its display text.
//!
//! The key of a phrase is its variant name in snake case. Model files store keys, so a variant must not be
//! renamed or redefined. The display text can be reworded freely.

use strum::{AsRefStr, EnumString};

macro_rules! define_phrases {
    ($($(#[$attribute:meta])* $variant:ident => $template:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, AsRefStr, EnumString)]
        #[strum(serialize_all = "snake_case")]
        pub(super) enum Phrase {
            $($(#[$attribute])* $variant,)*
        }

        impl Phrase {
            /// Returns the display text, with a `{}` for each argument.
            pub(super) fn get_template(self) -> &'static str {
                match self {
                    $(Self::$variant => $template,)*
                }
            }
        }
    };
}

define_phrases! {
    // Lists, whose text is the separator. `All` is unordered.
    All => " and ",
    ParameterList => ", ",
    ModifierList => " ",

    // A bucket and a noun that agrees with it
    Count => "{} {}",
    // An indefinite article and a kind of type
    Declared => "{} {}",

    // Whole features: rules and the file
    RuleCandidate => "the {} rule matches at least in part",
    RuleConfidence => "the {} rule matches with confidence {} or more",
    RuleFinding => "the {} rule matches convincingly",
    FileSize => "the file has {}",
    FileDependency => "the file depends on {}",
    FilePackage => "the file uses the package {}",
    JdkTypeUsage => "{} is {}",
    AbsentTypeUsages => "an absent type is only {}",
    AbsentTypeUsagePair => "an absent type is {}",

    // Whole features: types
    TypeModifiers => "{} is {}",
    NestedTypeModifiers => "{} is nested and {}",
    TypeSize => "{} has {}",
    TypeSummary => "{} has {}, {}, {} and {}",
    TypeEffectLimit => "{} takes up to {} steps in all",
    Implements => "{} implements {}",
    Extends => "{} extends {}",
    SubtypeMember => "{} with a supertype declares {}",
    RootTypeMember => "{} without a supertype declares {}",
    AllFields => "a type keeps only {}",
    DeclarationPair => "a type declares both {}",
    MemberAndField => "a type declares both {} and {}",
    Behavior => "a type {}",
    KindBehavior => "{} {}",
    RepeatedBehavior => "a type {}, in several operations",
    MajorityBehavior => "a type {}, in most operations",
    RelatedBehavior => "a type {} one that {}",

    // Whole features: methods
    MethodSignature => "{} has the signature {}",
    MethodParameter => "{} takes {}",
    AnySignature => "a signature is {}",
    ReturnType => "{} is declared to return {}",
    SignatureModifiers => "{} {} is {}",
    VoidMethodSummary => "{} is {}, has {} and no result",
    MethodSummary => "{} is {}, has {} and a result",
    Override => "{} is an override",
    SignatureOverride => "{} {} is an override",
    JdkOverride => "a method overrides the JDK's {}()",
    GenericType => "{} takes or returns a generic type with {}",
    BodySize => "{} takes {}",
    QualifiedEffect => "{} {}, {}",
    SignatureEffect => "{} {} {}",
    AllEffects => "{} {} only {}",
    EmptyBody => "{} {} only stands empty",
    JdkCall => "the code calls the JDK's {}()",

    // Whole features: fields
    AnyFieldModifiers => "a field is {}",
    FieldDeclaration => "there is {}",
    FieldModifiers => "{} is {}",
    FieldElements => "{} holds elements of {}",
    FieldUsage => "{} is {}",
    AllFieldUsages => "{} is only {}",

    // Kinds of type
    AbsentType => "absent type",
    AnonymousClass => "anonymous class",
    Interface => "interface",
    Enum => "enum",
    Annotation => "annotation",
    AbstractClass => "abstract class",
    Class => "class",
    AnyKind => "type",
    OrSupertype => "kind",
    Superclass => "a superclass",
    NoSuperclass => "no superclass",

    // Types, relative to the context type
    Own => "own {}",
    Parent => "parent {}",
    Child => "child {}",
    Sibling => "sibling {}",
    Collected => "collected {}",
    Held => "held {}",
    Outer => "outer {}",
    Other => "other {}",
    Data => "data",
    Container => "container",
    Object => "object",
    // The upper case sorts it before the literal `[Object]` in a parameter list.
    #[strum(serialize = "JDK_object")]
    JdkObject => "JDK object",
    TypeVariable => "type variable",
    Void => "void",
    Array => "array",

    // Members
    Constructor => "a constructor",
    StaticInitializer => "a static initializer",
    AbstractMethod => "an abstract method",
    StaticMethod => "a static method",
    Method => "a method",
    Member => "{} {}",
    Signature => "({}) -> {}",
    InitializerSignature => "({})",
    Field => "a field ({})",
    StaticField => "a static field ({})",

    // Modifiers
    PackagePrivate => "package-private",
    Public => "public",
    Private => "private",
    Protected => "protected",
    Static => "static",
    Final => "final",
    Synchronized => "synchronized",
    Volatile => "volatile",
    Transient => "transient",
    Native => "native",
    Varargs => "varargs",
    EnumConstant => "enum constant",
    CompileTimeConstant => "constant",
    Captured => "captured",

    // Sources of a value
    This => "itself",
    OuterThis => "its outer object",
    Parameter => "a parameter ({})",
    New => "a new {}",
    AnyResult => "a result",
    Lambda => "a lambda",
    ClassLiteral => "a class literal",
    Constant => "a constant",
    Null => "null",
    UnknownSource => "something",
    CallResult => "the result of {} on {}",
    NoReceiver => "a class",
    FieldOf => "a field of {}",
    ViewOf => "the elements of {}",
    ElementOf => "an element of {}",
    ListOf => "a list with {}",
    DerivedFrom => "something computed from {}",

    // Callees
    JdkMethod => "a JDK method",
    OtherConstructor => "another constructor",
    SameOperation => "the same operation",
    ObjectMethod => "{}()",

    // Effects
    VirtualCall => "calls {} on {}",
    SuperCall => "calls {} on super",
    ConstructorCall => "calls {}",
    UnresolvedStaticCall => "calls {} on a class (unknown)",
    StaticCall => "calls {} on a class ({})",
    Create => "creates a new {}",
    Store => "stores {} in {}",
    StoreInOtherObject => "stores {} in {} of another object",
    Insert => "adds to {}",
    Remove => "removes from {}",
    Throw => "throws {}",
    Return => "returns {}",

    // The arguments and conditions of an effect
    Argument => "passing {}",
    ArgumentList => "with {}",
    ReturnedCall => "with {} and returning the result",
    Condition => "after {}",
    InLoop => "in a loop",
    AllParameters => "its own arguments",
    NullCheck => "a null check of {}",
    TypeCheck => "a type check of {}",
    Test => "a test of {}",
    Catch => "an exception",

    // Counted nouns, in the singular
    Types => "type",
    Interfaces => "interface",
    Subtypes => "subtype",
    Operations => "operation",
    Fields => "field",
    Parameters => "parameter",
    Arguments => "argument",
    Effects => "step",

    // Relations between two input types
    SubtypeOf => "is a subtype of",
    HasField => "holds",
    HasElements => "collects",
    HasParameter => "takes",
    HasResult => "gives out",
    Produces => "makes",

    // Usages of a field or type
    Inherited => "inherited from",
    InStaticField => "held statically",
    InField => "held",
    InCollection => "collected",
    InParameter => "taken",
    Instantiated => "created",
    CalledStatically => "called statically",
    ConstructorInjected => "given to a constructor",
    Returned => "returned",
    Called => "called",
    SetterInjected => "set by a method",
    EagerlyCreated => "created at the start",
    LazilyCreated => "created later",
    DerivedFromParameter => "taken out of a parameter",
    Computed => "computed",
    ForwardedTo => "forwarded to",
    InsertedInto => "added to",
    RemovedFrom => "removed from",
    ElementsCalled => "called element by element",

    // Behaviors
    HasFieldWithUsage => "has {} that is {}",
    HasMain => "has a main method",
    CallsSeveralCollaborators => "calls several collaborators in one method",
    ReturnsSeveralProducts => "chooses among new objects to return",
    HasGetter => "has a getter",
    HasSetter => "has a setter",
    HasEmptyMethod => "has an empty method",
    HasPrivateConstructor => "has a private constructor",
    OverridesClone => "overrides clone()",
    HasPlainAction => "has a plain action",
    HasPlainQuery => "has a plain query",
    DeclaresSelfFactory => "declares a source of its own kind",
    DeclaresFluentMethod => "declares a fluent step",
    DeclaresFactory => "declares a source of objects",
    DeclaresObjectOperation => "declares an operation on an object",
    DeclaresDataOperation => "declares an operation on data",
    DeclaresAction => "declares an action",
    DeclaresQuery => "declares a query",
    ForwardsToField => "forwards an operation to a field",
    ForwardsConditionally => "forwards under a condition",
    ForwardsWithEffects => "adds to a forwarded operation",
    ForwardsToSuper => "extends an inherited operation",
    DelegatesToField => "calls another operation on a field",
    PassesParameterToField => "hands its parameter to a field",
    DelegatesOverride => "implements an operation by another",
    CallsElements => "calls each element of a field",
    ForwardsToElements => "forwards an operation to elements",
    PassesThisToParameter => "passes itself to its parameter",
    PassesThisInConstructor => "hands itself out when it is created",
    CallsParameter => "calls its parameter",
    CallsNewObject => "calls an object that it creates",
    CallsAbstractMethod => "calls its own abstract method",
    PassesObjectToSuper => "passes an object to its superclass",
    CallsClone => "calls clone()",
    ReturnsThis => "returns itself",
    ReturnsNewSelf => "returns a new object of its own kind",
    ReturnsNewObject => "returns a new object",
    ReturnsStateCopy => "returns a new object made of its state",
    ReturnsStaticField => "returns a static object",
    ReturnsInstanceField => "returns an object that it holds",
    ReturnsElement => "returns an element",
    CopiesStateInConstructor => "is created from another object's state",
    CopiesStateInMethod => "takes its state from a parameter",
    InitializesLazily => "creates a field's object on first use",
    InsertsParameter => "collects its parameter",
    InsertsValue => "collects what it obtains",
    RemovesParameter => "drops its parameter",
    RemovesValue => "takes an element off",
    TakesSeveralTypes => "has operations on several types",
    HasOperationPerType => "has one operation for each of several types",
    TakesTypeRepeatedly => "has several operations on one type",
    ReturnsSeveralTypes => "is a source of several types",
    ReturnsOneType => "is a source of one type",
    TakesReturnedType => "takes back a type that it gives out",
    HasOneOperation => "has one operation",
    HasOneCollaborator => "holds one object",
    HasSeveralCollaborators => "holds several objects",
    IsStateless => "has no state",
    HasSupertype => "has a supertype",
    HasNoSupertype => "has no supertype",
    IsCloneable => "is Cloneable",
}
